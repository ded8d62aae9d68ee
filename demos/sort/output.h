/* Where the sorted items go. A file is replaced only once all are written. */
#ifndef SORT_OUTPUT_H
#define SORT_OUTPUT_H

#include <adl/core.h>

/* Call it before any thread starts. From then on a signal that ends the program first removes an
 * unfinished output, and says so. */
adl_status watch_signals(void);

/* Makes a file with no name in a folder, so that nothing can leave it behind. */
adl_status create_temporary(const char *folder, int *file);

/* `path` is NULL for standard output. Finds out whether it can be written, and leaves it alone. */
adl_status choose_output(const char *path);

/* A hint: at least this many bytes will be written. */
void prepare_output(size_t size);

adl_status write_output(const uint8_t *bytes, size_t size);

/* Keeps the output if `status` is a success. Returns the first failure. */
adl_status close_output(adl_status status);

#endif
