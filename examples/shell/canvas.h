/* Flat shapes and text on the screen, in screen pixels. */
#ifndef EXAMPLES_CANVAS_H
#define EXAMPLES_CANVAS_H

#include <shove/shove.h>

enum { SCREEN_WIDTH = 960, SCREEN_HEIGHT = 540 };

typedef uint32_t Color; /* 0xRRGGBBAA */

struct SDL_Renderer;
bool canvas_open(struct SDL_Renderer *renderer);

Color color_mix(Color from, Color to, float share);

void canvas_rect(float left, float top, float width, float height, Color color);
void canvas_ellipse(shove_vec2 center, float radius_x, float radius_y, Color color);
void canvas_disc(shove_vec2 center, float radius, Color color);
void canvas_line(shove_vec2 from, shove_vec2 to, float width, Color color);

/* Convex. */
void canvas_polygon(const shove_vec2 *points, int32_t count, Color color);

/* Fills the screen. */
void canvas_gradient(Color top, Color bottom);

/* Capitals, digits, colon and slash, as by printf. A letter is 4 by 5 dots of `dot` pixels. */
void canvas_text(float left, float top, float dot, Color color, const char *format, ...);

#endif
