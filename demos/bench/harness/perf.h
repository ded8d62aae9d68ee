/* Linux's perf events, summed over the user-space work of all this program's threads. */
#ifndef BENCH_HARNESS_PERF_H
#define BENCH_HARNESS_PERF_H

#include <stdbool.h>

typedef enum perf_event {
    CYCLES,
    INSTRUCTIONS,
    CACHE_REFERENCES,
    CACHE_MISSES,
    BRANCHES,
    BRANCH_MISSES,
    PAGE_FAULTS,
    TASK_CLOCK /* in seconds */
} perf_event;

typedef struct perf_counter perf_counter;

/* Disabled and at zero; or NULL if the machine lacks the event or forbids it. */
perf_counter *perf_open(perf_event event);
void perf_enable(perf_counter *counter, bool enabled);
/* NAN unless the processor counted for all the time that it was enabled. */
double perf_read(const perf_counter *counter);
/* NULL is ignored. */
void perf_close(perf_counter *counter);

#endif
