/* A subcommand's command line: one file, and options as `--name value` or `--name=value` in any
 * order. The first mistake is printed, and ends the reading.
 *
 *     Arguments line = arguments_start(argc, argv, USAGE);
 *     while (arguments_next(&line))
 *         if (argument_is(&line, "--trace")) trace = true;
 *         else argument_take_common(&line);
 *     if (line.finished) return line.exit_status; */
#ifndef SHOVE_TOOLS_ARGUMENTS_H
#define SHOVE_TOOLS_ARGUMENTS_H

#include "output.h"

#include <shove/level.h>

/* The help for the options that argument_take_common() reads into `level`. */
#define LEVEL_OPTIONS_HELP                                                                         \
    "How to load a level:\n"                                                                       \
    "  --layer NAME   make this layer solid, in place of those found by convention; repeatable\n"  \
    "  --tiles HOW    a tile collides as its own `shapes`, its whole cell (`cells`), or `auto`\n"  \
    "  --level NAME   LDtk: one level, in its own coordinates\n"                                   \
    "  --ground       load an isometric map in ground coordinates, in a depth world\n"             \
    "  --scale N      the length of one pixel in the world\n"

typedef struct Arguments {
    char **argv;
    int argc, index;
    const char *usage;

    const char *file;
    shove_level_def level;
    const char *layers[64];

    bool finished; /* help or a mistake has been printed */
    int exit_status;
} Arguments;

Arguments arguments_start(int argc, char **argv, const char *usage);

/* Moves to the next argument. At the end, it is a mistake if no file was given. */
bool arguments_next(Arguments *line);

bool argument_is(const Arguments *line, const char *option);

/* Whether this is the option. If so, and it has a value, `*value` is set. */
bool argument_value(Arguments *line, const char *option, const char **value);

/* Reads exactly `count` numbers with commas between them. */
bool argument_numbers(const char *text, double *numbers, int count);

/* Takes --help, the level's options and the file. Anything else is a mistake. */
void argument_take_common(Arguments *line);

void arguments_refuse(Arguments *line, const char *format, ...) OUTPUT_FORMAT(2, 3);

#endif
