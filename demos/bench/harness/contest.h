/* Runs a problem's contenders, and gives suites the common ways to make and check columns. */
#ifndef BENCH_HARNESS_CONTEST_H
#define BENCH_HARNESS_CONTEST_H

#include "harness/bench.h"

/* Records a result for each contender and setting. Contenders of one memory that stand together
 * share one upload. */
void run_contest(bench *run, problem task, const contender *contenders, size_t count);

/* Between an operand and ordinary host memory, by the fastest way. */
adl_status upload(adl_device *device, const operand *to, const void *from);
adl_status download(adl_device *device, const operand *from, void *to);

adl_status allocate_operand(adl_device *device, const memory *home, adl_type type, size_t count,
                            operand *array);
void release_operand(operand *array);

/* Builds one of adl-bench's own kernels into `work->kernels[slot]`, unless it is there. */
adl_status need_kernel(call *work, size_t slot, const char *source, const char *name,
                       const char *defines);

static inline adl_arg column_arg(const call *work, column_name name) {
    return adl_arg_buffer(work->at[name].span.buffer);
}

/* memcpy, memset and memcmp on all cores. */
void copy_bytes(void *to, const void *from, size_t bytes);
void set_bytes(void *to, int value, size_t bytes);
bool same_bytes(const void *a, const void *b, size_t bytes);

/* Host work is shared out in blocks of this many elements. */
enum { BLOCK = 1 << 16 };
static inline size_t block_end(size_t first, size_t count) {
    return count - first < BLOCK ? count : first + BLOCK;
}

/* Fills `made->given` with keys of this shape, on all cores. */
void generate_column(const column *made, distribution keys);

/* Makers of columns. */
void make_keys(const problem *task, const column *made);   /* as the user asked */
void make_random(const problem *task, const column *made); /* another stream for each column */
void make_sorted(const problem *task, const column *made);
/* 0, 1, 2...; in a type too narrow for that, shifted right until they fit, so that they still rise.
 */
void make_indices(const problem *task, const column *made);

/* "u32, uniform", with `what` after the type. */
text describe_keys(const request *asked, const char *what);

/* The bytes of all of a problem's columns, with those written in place counted twice. */
double column_traffic(const problem *task);

#endif
