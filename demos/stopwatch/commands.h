/* The stopwatch's commands: answers go to standard output, complaints to standard error. */
#ifndef STOPWATCH_COMMANDS_H
#define STOPWATCH_COMMANDS_H

#include <adl/stopwatch.h>

typedef enum outcome {
    DONE,
    MISTYPED, /* not a command, so nothing happened */
    FAILED,
    QUIT
} outcome;

/* Runs one line of input, which it may change. */
outcome run_line(adl_stopwatch *stopwatch, char *line);

/* NULL past the last one. */
const char *command_name(size_t index);

void print_commands(void);

#endif
