#include "canvas.h"

#include <SDL.h>

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static SDL_Renderer *target;
static SDL_Texture *disc; /* white, with a smooth edge; every ellipse is a tinted copy */

static float share_of(float value) { return fminf(fmaxf(value, 0), 1); }

bool canvas_open(SDL_Renderer *renderer) {
    enum { SIZE = 64 };
    static Color pixels[SIZE][SIZE];
    const float middle = (SIZE - 1) / 2.0f;
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++) {
            const float inside = middle + 0.5f - hypotf((float)x - middle, (float)y - middle);
            pixels[y][x] = 0xFFFFFF00 | (Color)(255 * share_of(inside / 2));
        }
    target = renderer;
    disc =
        SDL_CreateTexture(target, SDL_PIXELFORMAT_RGBA8888, SDL_TEXTUREACCESS_STATIC, SIZE, SIZE);
    if (!disc) return false;
    SDL_UpdateTexture(disc, NULL, pixels, sizeof pixels[0]);
    SDL_SetTextureBlendMode(disc, SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(disc, SDL_ScaleModeLinear);
    SDL_SetRenderDrawBlendMode(target, SDL_BLENDMODE_BLEND);
    return SDL_RenderSetLogicalSize(target, SCREEN_WIDTH, SCREEN_HEIGHT) == 0;
}

static SDL_Color unpack(Color c) {
    return (SDL_Color){(Uint8)(c >> 24), (Uint8)(c >> 16), (Uint8)(c >> 8), (Uint8)c};
}

Color color_mix(Color from, Color to, float share) {
    Color mixed = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        const float a = (float)(from >> shift & 0xFF), b = (float)(to >> shift & 0xFF);
        mixed |= (Color)(a + (b - a) * share_of(share)) << shift;
    }
    return mixed;
}

void canvas_rect(float left, float top, float width, float height, Color color) {
    const SDL_Color c = unpack(color);
    SDL_SetRenderDrawColor(target, c.r, c.g, c.b, c.a);
    SDL_RenderFillRectF(target, &(SDL_FRect){left, top, width, height});
}

void canvas_ellipse(shove_vec2 center, float radius_x, float radius_y, Color color) {
    const SDL_Color c = unpack(color);
    const SDL_FRect place = {center.x - radius_x, center.y - radius_y, 2 * radius_x, 2 * radius_y};
    SDL_SetTextureColorMod(disc, c.r, c.g, c.b);
    SDL_SetTextureAlphaMod(disc, c.a);
    SDL_RenderCopyF(target, disc, NULL, &place);
}

void canvas_disc(shove_vec2 center, float radius, Color color) {
    canvas_ellipse(center, radius, radius, color);
}

static SDL_Vertex vertex(shove_vec2 point, Color color) {
    return (SDL_Vertex){{point.x, point.y}, unpack(color), {0, 0}};
}

void canvas_polygon(const shove_vec2 *points, int32_t count, Color color) {
    for (int32_t i = 2; i < count; i++) {
        const SDL_Vertex triangle[3] = {vertex(points[0], color), vertex(points[i - 1], color),
                                        vertex(points[i], color)};
        SDL_RenderGeometry(target, NULL, triangle, 3, NULL, 0);
    }
}

void canvas_line(shove_vec2 from, shove_vec2 to, float width, Color color) {
    const float length = hypotf(to.x - from.x, to.y - from.y);
    if (length == 0) return;
    const float x = (from.y - to.y) / length * width / 2, y = (to.x - from.x) / length * width / 2;
    const shove_vec2 corners[4] = {{from.x + x, from.y + y},
                                   {to.x + x, to.y + y},
                                   {to.x - x, to.y - y},
                                   {from.x - x, from.y - y}};
    canvas_polygon(corners, 4, color);
}

void canvas_gradient(Color top, Color bottom) {
    for (int y = 0; y < SCREEN_HEIGHT; y += 6)
        canvas_rect(0, (float)y, SCREEN_WIDTH, 6, color_mix(top, bottom, (float)y / SCREEN_HEIGHT));
}

static void draw_letter(char letter, float left, float top, float dot, Color color) {
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789:/";
    static const uint16_t glyphs[] = {
        /* Each octal digit is a row of three dots, from the top. */
        025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152,
        055655, 044447, 057755, 065555, 025552, 065644, 025563, 065655, 034216, 072222,
        055557, 055552, 055775, 055255, 055222, 071247, 075557, 026227, 071747, 071717,
        055711, 074717, 074757, 071122, 075757, 075717, 002020, 011244};
    const char *found = strchr(letters, letter);
    if (!found) return;
    for (int row = 0; row < 5; row++)
        for (int column = 0; column < 3; column++)
            if (glyphs[found - letters] >> (14 - 3 * row - column) & 1)
                canvas_rect(left + (float)column * dot, top + (float)row * dot, dot, dot, color);
}

void canvas_text(float left, float top, float dot, Color color, const char *format, ...) {
    char text[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (int i = 0; text[i]; i++) draw_letter(text[i], left + 4 * dot * (float)i, top, dot, color);
}
