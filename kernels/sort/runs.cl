/* A pass in three launches, in which no work-group waits for another: count each run's digits, sum
 * the counts across runs, scatter. It is the pass of the gpu row, and of huge segments on both tile
 * rows. Without a list, the runs are the whole input cut to `run_length`. */
#include "sort/tile.cl"

#define RUN_PARAMETERS                                                                             \
    LENGTH_PARAMETERS, CONTROL_PARAMETERS, uint step, SPAN(index_t, runs), uint run_room,          \
        ulong run_length, SPAN(index_t, counts)
#define RUN_TABLE                                                                                  \
    make_run_table(CONTROL, step, PRESENT(runs) ? (global run *)START(runs) : 0, run_room,         \
                   run_length, LENGTH, START(counts))

typedef struct {
    global const run *list;
    uint count; /* 0 if the plan has no such step */
    index_t run_length, length;
    global index_t *counts; /* for each digit, a row of count + 1 */
} run_table;

INLINE run_table make_run_table(global const sort_control *control, uint step,
                                global const run *list, uint room, index_t run_length,
                                index_t length, global index_t *counts) {
    const uint count = list ? min(control->run_count, room) : (uint)ceil_div(length, run_length);
    const run_table table = {list, step < control->steps ? count : 0, run_length, length, counts};
    return table;
}

INLINE run run_at(run_table table, uint number) {
    if (table.list) return table.list[number];
    const index_t start = number * table.run_length;
    const run cut = {start,      min(start + table.run_length, table.length), 0, table.length, 0,
                     table.count};
    return cut;
}

INLINE global index_t *counts_of_digit(run_table table, uint digit) {
    return table.counts + digit * (table.count + 1);
}

#define COUNT_COLUMNS 8

/* A group to a run. */
KERNEL void sort_count_runs(SORT_PARAMETERS, RUN_PARAMETERS) {
    local uint counters[RADIX][COUNT_COLUMNS];
    const run_table table = RUN_TABLE;
    if (get_group_id(0) >= table.count) return;
    const run own = run_at(table, get_group_id(0));
    const sort_arrays arrays = SORT_ARRAYS;
    global const element_t *keys = pick_array(arrays, source_of_step(CONTROL, step)).keys;
    const digit_reader reader = digit_reader_at(order, CONTROL->places[step]);

    if (speaks_for_digit()) {
        for (uint column = 0; column < COUNT_COLUMNS; column++) counters[thread_id()][column] = 0;
    }
    local_barrier();
    for (index_t at = own.start + thread_id(); at < own.end; at += IN_FLIGHT * THREADS) {
        element_t loaded[IN_FLIGHT];
        UNROLL
        for (uint i = 0; i < IN_FLIGHT; i++) {
            if (at + i * THREADS < own.end) loaded[i] = keys[at + i * THREADS];
        }
        UNROLL
        for (uint i = 0; i < IN_FLIGHT; i++) {
            if (at + i * THREADS >= own.end) continue;
            atomic_inc(&counters[digit_of(loaded[i], reader)][thread_id() % COUNT_COLUMNS]);
        }
    }
    local_barrier();
    if (speaks_for_digit()) {
        uint count = 0;
        for (uint column = 0; column < COUNT_COLUMNS; column++) {
            count += counters[thread_id()][column];
        }
        counts_of_digit(table, thread_id())[get_group_id(0)] = count;
    }
    end_of_branch();
}

/* A group to a digit. The sums run on across segments: a difference of two gives a segment's. */
KERNEL void sort_sum_runs(RUN_PARAMETERS) {
    local group_space space;
    const run_table table = RUN_TABLE;
    if (table.count == 0) return;
    global index_t *counts = counts_of_digit(table, get_group_id(0));
    const uint share = ceil_div(table.count, THREADS);
    const uint first = min(thread_id() * share, table.count);
    const uint end = min(first + share, table.count);

    index_t sum = 0;
    for (uint i = first; i < end; i++) sum += counts[i];
    sum = group_prefix_index(&space, sum);
    for (uint i = first; i < end; i++) {
        const index_t count = counts[i];
        counts[i] = sum;
        sum += count;
    }
    if (thread_id() == THREADS - 1) counts[table.count] = sum;
    end_of_branch();
}

/* A group to a run. */
KERNEL void sort_scatter_runs(SORT_PARAMETERS, RUN_PARAMETERS) {
    local tile_elements sorted;
    local tile_space space;
    const run_table table = RUN_TABLE;
    if (get_group_id(0) >= table.count) return;
    const run own = run_at(table, get_group_id(0));

    index_t in_segment = 0, in_runs_before = 0;
    if (speaks_for_digit()) {
        global const index_t *sums = counts_of_digit(table, thread_id());
        in_segment = sums[own.end_run] - sums[own.first_run];
        in_runs_before = sums[get_group_id(0)] - sums[own.first_run];
    }
    const index_t digit_start =
        own.segment_start + group_prefix_index(&space.rank.group, in_segment);

    const sort_arrays arrays = SORT_ARRAYS;
    pass_stretch(&space, &sorted, pick_array(arrays, source_of_step(CONTROL, step)), own.start,
                 own.end, digit_reader_at(order, CONTROL->places[step]),
                 pick_array(arrays, target_of_step(CONTROL, step)), digit_start + in_runs_before,
                 own.segment_end);
    end_of_branch();
}
