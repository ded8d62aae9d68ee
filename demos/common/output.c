#include <demos/output.h>

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#include <io.h>
#include <windows.h>
#define realpath(path, room) _fullpath(room, path, 0)
#define fsync _commit
#define rename(from, to) (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) ? 0 : (errno = EACCES))
#endif

static adl_status refuse(const char *path, const char *why) {
    return adl_fail(ADL_E_ARGUMENT, "cannot write '%s': %s", path, why);
}

adl_status cannot_write(const char *path) {
    return refuse(path, strerror(errno));
}

adl_status check_standard_streams(void) {
#ifndef _WIN32
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on a file's size is an error like any other */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) != -1) continue;
        if (stream == STDOUT_FILENO) return adl_fail(ADL_E_ARGUMENT, "standard output is closed");
        /* It keeps the descriptor taken. Opened the wrong way round, it still fails every use. */
        (void)open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
#endif
    return ADL_SUCCESS;
}

/* A stream remembers that a write failed, but not why. */
static int standard_output_error;

void show_standard_output(void) {
    if ((fflush(stdout) != 0 || ferror(stdout)) && !standard_output_error)
        standard_output_error = errno ? errno : EIO;
}

adl_status flush_standard_output(void) {
    show_standard_output();
    if (!standard_output_error) return ADL_SUCCESS;
    return adl_fail(ADL_E_ARGUMENT, "cannot write standard output: %s",
                    strerror(standard_output_error));
}

/* For free() to release; NULL if `first` is, or without memory. */
static char *joined(const char *first, const char *second, const char *third) {
    const size_t size = first ? strlen(first) + strlen(second) + strlen(third) + 1 : 0;
    char *whole = size ? malloc(size) : NULL;
    if (whole) snprintf(whole, size, "%s%s%s", first, second, third);
    return whole;
}

/* The absolute path, with links followed, of a file that need not exist; or NULL. */
static char *resolve(const char *path) {
    char *whole = realpath(path, NULL);
    if (whole || errno != ENOENT || !*path || path[strlen(path) - 1] == '/') return whole;
    char *head = strdup(path), *tail = strdup(path);
    char *folder = head && tail ? realpath(dirname(head), NULL) : NULL;
    whole = folder ? joined(folder, "/", basename(tail)) : NULL;
    free(folder);
    free(head);
    free(tail);
    return whole;
}

/* Windows numbers every file 0. */
static bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_ino && a->st_ino == b->st_ino && a->st_dev == b->st_dev;
}

bool is_written_directly(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && !S_ISREG(about.st_mode) && !S_ISDIR(about.st_mode);
}

adl_status check_distinct(const char *output, const char *other) {
    if (!output || !other || is_written_directly(output)) return ADL_SUCCESS;
    char *first = resolve(output), *second = resolve(other);
    struct stat a, b;
    const bool same = first && second &&
                      (strcmp(first, second) == 0 ||
                       (stat(first, &a) == 0 && stat(second, &b) == 0 && same_file(&a, &b)));
    free(first);
    free(second);
    return same ? refuse(output, "the same file is given twice, and would be lost") : ADL_SUCCESS;
}

static adl_status check_replaceable(const char *path, const struct stat *old) {
    if (S_ISDIR(old->st_mode)) return refuse(path, "it is a folder");
    if (access(path, W_OK) != 0) return cannot_write(path);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        struct stat open_file;
        if (fstat(stream, &open_file) == 0 && same_file(old, &open_file))
            return refuse(path, "this program's input or output is redirected to it");
    }
    return ADL_SUCCESS;
}

adl_status draft_open(draft *file, const char *path) {
    *file = (draft){.path = path};
    if (is_written_directly(path)) {
        file->stream = fopen(path, "wb");
        return file->stream ? ADL_SUCCESS : cannot_write(path);
    }
    struct stat old;
    const bool replaces = stat(path, &old) == 0;
    adl_status status = replaces ? check_replaceable(path, &old) : ADL_SUCCESS;
    if (status) return status;

    char process[32];
    snprintf(process, sizeof process, ".%ld", (long)getpid());
    file->target = resolve(path);
    file->name = joined(file->target, process, ".part");
    file->stream = file->name ? fopen(file->name, "w+bx") : NULL;
    if (file->stream) {
        if (replaces) (void)chmod(file->name, old.st_mode & 0777);
        return ADL_SUCCESS;
    }
    status = cannot_write(path);
    free(file->target);
    free(file->name);
    file->target = file->name = NULL;
    return status;
}

adl_status draft_close(draft *file, adl_status status) {
    FILE *stream = file->stream;
    if (!status &&
        (fflush(stream) != 0 || ferror(stream) || (file->name && fsync(fileno(stream)) != 0)))
        status = cannot_write(file->path);
    if (fclose(stream) != 0 && !status) status = cannot_write(file->path);
    if (file->name && !status && rename(file->name, file->target) != 0)
        status = cannot_write(file->path);
    if (file->name && status) remove(file->name);
    free(file->target);
    free(file->name);
    file->target = file->name = NULL;
    return status;
}

adl_status check_output(const char *path) {
    if (is_written_directly(path))
        return access(path, W_OK) == 0 ? ADL_SUCCESS : cannot_write(path);
    draft trial;
    const adl_status status = draft_open(&trial, path);
    if (trial.stream) (void)draft_close(&trial, ADL_E_ARGUMENT); /* a failure removes it */
    return status;
}
