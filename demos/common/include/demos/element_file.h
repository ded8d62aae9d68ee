/* Files of raw little-endian elements. */
#ifndef DEMOS_ELEMENT_FILE_H
#define DEMOS_ELEMENT_FILE_H

#include <adl/core.h>

typedef struct element_file {
    void *elements; /* the caller frees them */
    size_t count;
    size_t spare_bytes; /* after the last whole element, and not read: tell the user of them */
} element_file;

/* Reads the first `limit` elements of a file, or all of them if it has fewer or `limit` is 0. A
 * file that cannot be read or holds no element is refused, with one line in adl_last_error(). */
adl_status element_file_read(const char *path, adl_type type, size_t limit, element_file *file);

#endif
