#include "arguments.h"

#include "commands.h"
#include "level/text.h"
#include "scene/scene.h"

#include <stdarg.h>
#include <string.h>

Arguments arguments_start(int argc, char **argv, const char *usage) {
    return (Arguments){.argv = argv, .argc = argc, .usage = usage, .level = shove_level_defaults()};
}

void arguments_refuse(Arguments *line, const char *format, ...) {
    if (line->finished) return;
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    (void)print_failure("%s; see `shove %s --help`", cause, line->argv[0]);
    line->finished = true;
    line->exit_status = EXIT_USAGE;
}

bool arguments_next(Arguments *line) {
    if (++line->index >= line->argc && !line->file) arguments_refuse(line, "no file was given");
    return !line->finished && line->index < line->argc;
}

bool argument_is(const Arguments *line, const char *option) {
    return strcmp(line->argv[line->index], option) == 0;
}

bool argument_value(Arguments *line, const char *option, const char **value) {
    const char *argument = line->argv[line->index];
    const size_t length = strlen(option);
    if (strncmp(argument, option, length) != 0) return false;
    if (argument[length] == '=') *value = argument + length + 1;
    else if (argument[length]) return false;
    else if (line->index + 1 < line->argc) *value = line->argv[++line->index];
    else arguments_refuse(line, "%s needs a value", option);
    return true;
}

bool argument_numbers(const char *text, double *numbers, int count) {
    for (int i = 0; i < count; i++) {
        text = text_number(text_skip_space(text), &numbers[i]);
        if (!text || *text++ != (i + 1 < count ? ',' : '\0')) return false;
    }
    return true;
}

static void take_layer(Arguments *line, const char *name) {
    const int room = sizeof line->layers / sizeof *line->layers;
    if (line->level.layer_count == room) arguments_refuse(line, "more than %d layers", room);
    else line->layers[line->level.layer_count++] = name;
    line->level.layers = line->layers;
}

static void take_tiles(Arguments *line, const char *how) {
    int choice = 0;
    while (SCENE_TILE_CHOICES[choice] && strcmp(SCENE_TILE_CHOICES[choice], how) != 0) choice++;
    if (SCENE_TILE_CHOICES[choice]) line->level.tiles = (shove_level_tiles)choice;
    else arguments_refuse(line, "--tiles takes auto, shapes or cells, not \"%s\"", how);
}

static void take_scale(Arguments *line, const char *text) {
    double scale;
    if (argument_numbers(text, &scale, 1) && scale > 0 && scale <= SHOVE_MAX_COORDINATE)
        line->level.scale = (float)scale;
    else arguments_refuse(line, "--scale takes a positive number, not \"%s\"", text);
}

static void take_file(Arguments *line, const char *argument) {
    if (argument[0] == '-') arguments_refuse(line, "unknown option %s", argument);
    else if (line->file) arguments_refuse(line, "one file only, but %s is a second", argument);
    else line->file = argument;
}

void argument_take_common(Arguments *line) {
    const char *value = "";
    if (argument_is(line, "--help") || argument_is(line, "-h")) {
        fputs(line->usage, stdout);
        line->finished = true;
    } else if (argument_is(line, "--ground")) line->level.ground = true;
    else if (argument_value(line, "--layer", &value)) take_layer(line, value);
    else if (argument_value(line, "--tiles", &value)) take_tiles(line, value);
    else if (argument_value(line, "--scale", &value)) take_scale(line, value);
    else if (!argument_value(line, "--level", &line->level.level))
        take_file(line, line->argv[line->index]);
}
