#include <demos/element_file.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static adl_status cannot_read(const char *path, const char *why) {
    return adl_fail(ADL_E_ARGUMENT, "cannot read '%s': %s", path, why);
}

adl_status element_file_read(const char *path, adl_type type, size_t limit, element_file *file) {
    *file = (element_file){0};
    struct stat about;
    if (stat(path, &about) != 0) return cannot_read(path, strerror(errno));
    if (!S_ISREG(about.st_mode))
        return cannot_read(path, S_ISDIR(about.st_mode) ? "it is a folder" : "not a regular file");

    const size_t size = adl_type_size(type), bytes = (size_t)about.st_size;
    if (bytes < size)
        return adl_fail(ADL_E_ARGUMENT, "'%s' holds %zu bytes, less than one %s", path, bytes,
                        adl_type_name(type));
    const bool whole = limit == 0 || limit >= bytes / size;
    const size_t count = whole ? bytes / size : limit;

    FILE *stream = fopen(path, "rb");
    if (!stream) return cannot_read(path, strerror(errno));
    void *elements = malloc(count * size);
    const bool read = elements && fread(elements, size, count, stream) == count;
    const char *why = feof(stream) ? "it ends early" : strerror(errno);
    (void)fclose(stream);
    if (!read) {
        free(elements);
        return cannot_read(path, why);
    }
    *file = (element_file){elements, count, whole ? bytes % size : 0};
    return ADL_SUCCESS;
}
