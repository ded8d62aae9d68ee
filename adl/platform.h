/* All that the library asks of the operating system. */
#ifndef ADL_PLATFORM_H
#define ADL_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A recursive mutex. Creating gives NULL without memory, and destroying ignores NULL. */
typedef struct adl_mutex adl_mutex;
adl_mutex *adl_mutex_create(void);
void adl_mutex_destroy(adl_mutex *mutex);
void adl_mutex_lock(adl_mutex *mutex);
void adl_mutex_unlock(adl_mutex *mutex);

/* Guards what the whole program shares. */
adl_mutex *adl_process_mutex(void);

/* Call with true before starting a driver, and with false if none started. While one may be
 * running, a fork leaves a child in which adl_forked is true. The threads that might hold a mutex
 * are gone there, so locking does nothing. */
void adl_watch_forks(bool watching);
bool adl_forked(void);

/* Has `work` run when the process exits, as early as the system allows. Call it on every thread
 * that may end the process, and always with the same function. */
void adl_before_exit(void (*work)(void));

/* Takes over a block from malloc, and frees it at this thread's next call or at its end. Returns
 * false, with the block still the caller's, if it cannot. */
bool adl_thread_keep(void *block);

/* Drivers' compilers run on these threads, and expect as much stack as a main thread has. */
enum { ADL_MAX_THREADS = 16, ADL_THREAD_STACK_SIZE = 8 << 20 };

/* Calls `work` on each of `count` items, ADL_MAX_THREADS at most, side by side as far as threads
 * can be had, and waits for all. */
void adl_run_parallel(void (*work)(void *item), void *items, size_t item_size, size_t count);
size_t adl_processor_count(void);

/* A function of one of the system's libraries, which is loaded for good; or NULL. */
typedef void (*adl_any_function)(void);
adl_any_function adl_library_function(const char *library, const char *name);

uint64_t adl_monotonic_nanoseconds(void);

/* The user's cache folder for adl, for the caller to free; or NULL. */
char *adl_user_cache_folder(void);

/* Writes a file, making its folders, so that a reader sees the old bytes or the new and never a
 * mixture. */
bool adl_file_replace(const char *path, const void *bytes, size_t size);

#endif
