/* Runs the project's programs as a user would. No shell is involved. */
#ifndef TESTS_SUPPORT_PROCESS_H
#define TESTS_SUPPORT_PROCESS_H

#include "support/harness.h"

#include <stdio.h>
#include <sys/types.h>

/* A command line. It may start with "env" to set or unset variables. */
#define COMMAND(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct process {
    FILE *out_file, *err_file;
    pid_t id;
    /* Once it has finished; longer output is cut short. */
    int exit_code; /* 128 plus the signal, if one ended it */
    char out[8192], err[8192];
} process;

/* `input` is its whole standard input; NULL is none. */
process start_process(const char *const *command, const char *input);
void finish_process(process *child);
process run_process(const char *const *command, const char *input);

/* Fails the test unless the command prints nothing but one line on standard error, with `words` in
 * it, and exits with an error. */
void assert_command_refused(const char *const *command, const char *words);

/* Fails the test unless the text matches the extended regular expression. */
#define assert_matches(text, pattern) check_matches((text), (pattern), __FILE__, __LINE__)
void check_matches(const char *text, const char *pattern, const char *file, int line);
bool matches(const char *text, const char *pattern);

void sleep_milliseconds(long milliseconds);

#endif
