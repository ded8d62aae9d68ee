#include "support/process.h"

#include <regex.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

/* Some OpenCL loaders cut this list short as they read it, and a child would see only the first
 * driver. */
static char *driver_list;

__attribute__((constructor)) static void keep_driver_list(void) {
    const char *list = getenv("OCL_ICD_FILENAMES");
    if (list) driver_list = strdup(list);
}

static FILE *file_of(const char *text) {
    FILE *file = tmpfile();
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    return file;
}

static void take_text(FILE *file, char *text, size_t size) {
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    text[fread(text, 1, size - 1, file)] = '\0';
    fclose(file);
}

process start_process(const char *const *command, const char *input) {
    if (driver_list) setenv("OCL_ICD_FILENAMES", driver_list, 1);
    process child = {.out_file = file_of(""), .err_file = file_of("")};
    FILE *in_file = file_of(input ? input : "");
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, fileno(in_file), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&streams, fileno(child.out_file), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&streams, fileno(child.err_file), STDERR_FILENO);
    const int error =
        posix_spawnp(&child.id, command[0], &streams, NULL, (char *const *)command, environ);
    posix_spawn_file_actions_destroy(&streams);
    fclose(in_file);
    if (error) fail_msg("cannot start %s: %s", command[0], strerror(error));
    return child;
}

void finish_process(process *child) {
    int status = 0;
    assert_int_equal(waitpid(child->id, &status, 0), child->id);
    child->id = 0;
    child->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    take_text(child->out_file, child->out, sizeof child->out);
    take_text(child->err_file, child->err, sizeof child->err);
}

process run_process(const char *const *command, const char *input) {
    process child = start_process(command, input);
    finish_process(&child);
    return child;
}

void assert_command_refused(const char *const *command, const char *words) {
    const process child = run_process(command, NULL);
    if (!strstr(child.err, words)) fail_msg("\"%s\" is not in \"%s\"", words, child.err);
    assert_matches(child.err, "^[^\n]+\n$");
    assert_string_equal(child.out, "");
    assert_in_range(child.exit_code, 1, 2);
}

bool matches(const char *text, const char *pattern) {
    regex_t expression;
    assert_int_equal(regcomp(&expression, pattern, REG_EXTENDED | REG_NOSUB), 0);
    const bool matched = regexec(&expression, text, 0, NULL, 0) == 0;
    regfree(&expression);
    return matched;
}

void check_matches(const char *text, const char *pattern, const char *file, int line) {
    if (matches(text, pattern)) return;
    print_error("\"%s\" does not match \"%s\"\n", text, pattern);
    _fail(file, line);
}

void sleep_milliseconds(long milliseconds) {
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
}
