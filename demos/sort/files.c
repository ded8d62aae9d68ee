#include "files.h"
#include "items.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK = 2 << 20 };

typedef struct transfer {
    int file;
    size_t offset;
    uint8_t *bytes;
    size_t size;
    atomic_int error;
} transfer;

static void read_block(void *context, size_t block) {
    transfer *job = context;
    const size_t end = smaller(job->size, (block + 1) * BLOCK);
    for (size_t at = block * BLOCK; at < end && !job->error;) {
        const ssize_t moved =
            pread(job->file, job->bytes + at, end - at, (off_t)(job->offset + at));
        if (moved > 0)
            at += (size_t)moved;
        else
            job->error = moved ? errno : EIO;
    }
}

bool read_at(int file, size_t offset, void *bytes, size_t size) {
    transfer job = {file, offset, bytes, size};
    adl_run_threads(read_block, &job, (size + BLOCK - 1) / BLOCK);
    errno = job.error;
    return !job.error;
}

#ifdef MADV_POPULATE_WRITE
typedef struct mapped_write {
    uint8_t *map;
    const uint8_t *bytes;
    size_t start, end; /* of the bytes, in the map */
    atomic_bool has_failed;
} mapped_write;

/* Where a store would raise SIGBUS, populating the pages only fails. */
static void write_block(void *context, size_t block) {
    mapped_write *job = context;
    const size_t offset = block * BLOCK, end = smaller(job->end, offset + BLOCK);
    if (job->has_failed || madvise(job->map + offset, end - offset, MADV_POPULATE_WRITE) != 0) {
        job->has_failed = true;
        return;
    }
    const size_t start = block ? offset : job->start;
    memcpy(job->map + start, job->bytes + (start - job->start), end - start);
    (void)madvise(job->map + offset, end - offset, MADV_DONTNEED); /* or they stay resident */
}

/* The blocks that the file has are taken to be its first, as reserve_room leaves them. Asking for
 * those again would have this one thread clear them, in a tmpfs. */
static bool extend(int file, off_t position, off_t end) {
    struct stat about;
    if (fstat(file, &about) != 0) return false;
    const off_t reserved = (off_t)smaller((size_t)about.st_blocks * 512, (size_t)end - 1);
    const off_t first = reserved > position ? reserved : position;
    return fallocate(file, 0, first, end - first) == 0;
}

/* Linux lets one thread at a time write to a file, but many may fill a map of it. If that fails,
 * the file's position is as it was. */
static bool write_through_map(int file, const void *bytes, size_t size) {
    const off_t position = lseek(file, 0, SEEK_CUR);
    if (size <= BLOCK || position < 0 || fcntl(file, F_GETFL) & O_APPEND) return false;
    const size_t start = (size_t)position % BLOCK, end = start + size;
    mapped_write job = {mmap(NULL, end, PROT_WRITE, MAP_SHARED, file, position - (off_t)start),
                        bytes, start, end};
    if (job.map == MAP_FAILED) return false;
    job.has_failed = !extend(file, position, position + (off_t)size);
    adl_run_threads(write_block, &job, (end + BLOCK - 1) / BLOCK);
    munmap(job.map, end);
    return !job.has_failed && lseek(file, (off_t)size, SEEK_CUR) >= 0;
}

void reserve_room(int file, size_t size) {
    /* A failure may keep what it got, and so leave the disk full. */
    if (fallocate(file, FALLOC_FL_KEEP_SIZE, 0, (off_t)size) != 0) (void)release_room(file);
}
#else
static bool write_through_map(int file, const void *bytes, size_t size) {
    (void)file, (void)bytes, (void)size;
    return false;
}

void reserve_room(int file, size_t size) {
    (void)file, (void)size;
}
#endif

bool release_room(int file) {
    return ftruncate(file, lseek(file, 0, SEEK_CUR)) == 0;
}

bool write_all(int file, const void *bytes, size_t size) {
    if (write_through_map(file, bytes, size)) return true;
    for (size_t at = 0; at < size;) {
        const ssize_t moved = write(file, (const uint8_t *)bytes + at, size - at);
        if (moved < 0) return false;
        at += (size_t)moved;
    }
    return true;
}
