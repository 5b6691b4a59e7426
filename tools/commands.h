/* The subcommands of `shove`. Each gets its own name as argv[0], answers --help, and returns the
 * process's exit status. */
#ifndef SHOVE_TOOLS_COMMANDS_H
#define SHOVE_TOOLS_COMMANDS_H

/* Beside EXIT_SUCCESS, and EXIT_FAILURE for bad input: the command line itself was wrong. */
enum { EXIT_USAGE = 2 };

int command_run(int argc, char **argv);
int command_info(int argc, char **argv);
int command_bake(int argc, char **argv);
int command_bench(int argc, char **argv);

#endif
