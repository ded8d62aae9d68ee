#include "output.h"
#include "files.h"
#include "items.h"
#include "status.h"

#include <demos/output.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STEP = 256 << 20 }; /* between two looks at the progress */

/* Held while a file has a name that a signal would not remove. */
static pthread_mutex_t naming = PTHREAD_MUTEX_INITIALIZER;
static const char *output_path;
static draft output;
static sigset_t watched;

static void remove_draft(void) {
    if (output.name) unlink(output.name);
}

static void *await_signal(void *unused) {
    int number = 0;
    sigwait(&watched, &number);
    pthread_mutex_lock(&naming);
    remove_draft();
    complain(output_path && !is_written_directly(output_path) ? "interrupted; no file has changed"
                                                              : "interrupted");
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &watched, NULL);
    raise(number);
    return unused;
}

adl_status watch_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigemptyset(&watched);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action;
        sigaction(numbers[i], NULL, &action);
        if (action.sa_handler != SIG_IGN) sigaddset(&watched, numbers[i]); /* nohup's stays so */
    }
    pthread_t watcher;
    pthread_sigmask(SIG_BLOCK, &watched, NULL);
    const int error = pthread_create(&watcher, NULL, await_signal, NULL);
    if (error) return adl_fail(ADL_E_MEMORY, "cannot start a thread: %s", strerror(error));
    pthread_detach(watcher);
    (void)atexit(remove_draft); /* a driver's compiler may call exit */
    return ADL_SUCCESS;
}

adl_status create_temporary(const char *folder, int *file) {
    char name[PATH_MAX];
    (void)snprintf(name, sizeof name, "%s/adl-sort-XXXXXX", folder);
    pthread_mutex_lock(&naming);
    *file = mkstemp(name);
    const int error = errno;
    if (*file >= 0) unlink(name);
    pthread_mutex_unlock(&naming);
    if (*file >= 0) return ADL_SUCCESS;
    return adl_fail(ADL_E_ARGUMENT,
                    "cannot make a temporary file in '%s': %s; name another folder with -T", folder,
                    strerror(error));
}

adl_status choose_output(const char *path) {
    pthread_mutex_lock(&naming);
    output_path = path;
    const adl_status status = path ? check_output(path) : ADL_SUCCESS;
    pthread_mutex_unlock(&naming);
    return status;
}

static adl_status open_output(void) {
    if (!output_path || output.stream) return ADL_SUCCESS;
    /* Opening a pipe waits for its reader, and a signal must not wait for that. */
    const bool is_named = !is_written_directly(output_path);
    if (is_named) pthread_mutex_lock(&naming);
    const adl_status status = draft_open(&output, output_path);
    if (is_named) pthread_mutex_unlock(&naming);
    return status;
}

void prepare_output(size_t size) {
    if (output_path && !is_written_directly(output_path) && open_output() == ADL_SUCCESS)
        reserve_room(fileno(output.stream), size);
}

adl_status write_output(const uint8_t *bytes, size_t size) {
    TRY(open_output());
    const int file = output_path ? fileno(output.stream) : STDOUT_FILENO;
    /* The bar would be mixed with the items, or with what a pipe's reader prints. */
    if (isatty(file) || lseek(file, 0, SEEK_CUR) < 0) end_progress();
    for (size_t at = 0; at < size; at += STEP) {
        if (!write_all(file, bytes + at, smaller(STEP, size - at))) {
            return output_path ? cannot_write(output_path)
                               : adl_fail(ADL_E_ARGUMENT, "cannot write standard output: %s",
                                          strerror(errno));
        }
        show_progress("writing", 0, smaller(STEP, size - at));
    }
    end_stage(WRITING);
    return ADL_SUCCESS;
}

adl_status close_output(adl_status status) {
    if (!status) status = open_output();
    /* The long wait for the disk comes first, while a signal can still keep the old file. */
    if (!status && output.name &&
        (!release_room(fileno(output.stream)) || fsync(fileno(output.stream)) != 0))
        status = cannot_write(output_path);
    pthread_mutex_lock(&naming); /* for good: a signal is too late from here on */
    if (output.stream) status = draft_close(&output, status);
    end_stage(WRITING);
    end_progress();
    return status;
}
