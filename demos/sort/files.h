/* Moves many bytes between memory and a file. Each call is false, with errno set, if that fails. */
#ifndef SORT_FILES_H
#define SORT_FILES_H

#include <adl/core.h>

/* On several threads, since one cannot keep up with the page cache. A file that ends early is EIO.
 */
bool read_at(int file, size_t offset, void *bytes, size_t size);

/* Writes at the file's position: on several threads, if the file is open for reading too. */
bool write_all(int file, const void *bytes, size_t size);

/* A hint, which does the slowest part of writing that many bytes ahead of time. */
void reserve_room(int file, size_t size);

/* Gives back all room past the file's position. */
bool release_room(int file);

#endif
