/* The start of a sort: count every digit in one read, and plan from the counts.
 *
 *   COLUMNS  copies of each counter; with one for each lane, no two lanes meet in a bank */
#include "sort/plan.cl"

#define VECTOR_LENGTH (16 / ELEMENT_BYTES)
#define VECTORS_IN_FLIGHT 4

typedef union {
    uint4 bits;
    element_t elements[VECTOR_LENGTH];
} element_vector;

INLINE void count_element(local uint *column, element_t element, key_order order) {
    const ordinal_t ordinal = ordinal_of_element(element, order);
    UNROLL
    for (uint place = 0; place < KEY_BYTES; place++) {
        atomic_inc(&column[(place * RADIX + (uchar)(ordinal >> 8 * place)) * COLUMNS]);
    }
}

INLINE void count_vectors(local uint *column, global const uint4 *vectors, index_t count,
                          key_order order) {
    const index_t stride = (index_t)get_global_size(0);
    for (index_t at = (index_t)get_global_id(0); at < count; at += VECTORS_IN_FLIGHT * stride) {
        element_vector loaded[VECTORS_IN_FLIGHT];
        UNROLL
        for (uint i = 0; i < VECTORS_IN_FLIGHT; i++) {
            if (at + i * stride < count) loaded[i].bits = vectors[at + i * stride];
        }
        UNROLL
        for (uint i = 0; i < VECTORS_IN_FLIGHT; i++) {
            if (at + i * stride >= count) continue;
            UNROLL
            for (uint j = 0; j < VECTOR_LENGTH; j++) {
                count_element(column, loaded[i].elements[j], order);
            }
        }
    }
}

/* Each group writes counts of its own, so nothing has to be cleared first. The look-back states of
 * the passes to come are cleared on the way. */
KERNEL void sort_count(SPAN(element_t, keys), key_order order, LENGTH_PARAMETERS,
                       SPAN(uint, counts), SPAN(uint4, states), ulong state_vectors) {
    local uint counters[COUNTERS * COLUMNS];
    for (uint i = thread_id(); i < COUNTERS * COLUMNS; i += THREADS) counters[i] = 0;
    for (ulong i = get_global_id(0); i < state_vectors; i += get_global_size(0)) {
        START(states)[i] = 0;
    }
    local_barrier();

    local uint *column = counters + thread_id() % COLUMNS;
    const index_t length = LENGTH;
    const index_t head = min(length, (index_t)(-keys_first % VECTOR_LENGTH));
    const index_t vectors = (length - head) / VECTOR_LENGTH;
    const index_t tail = head + vectors * VECTOR_LENGTH;
    const index_t item = (index_t)get_global_id(0);
    if (item < head) count_element(column, START(keys)[item], order);
    if (item < length - tail) count_element(column, START(keys)[tail + item], order);
    count_vectors(column, (global const uint4 *)(START(keys) + head), vectors, order);
    local_barrier();

    for (uint counter = thread_id(); counter < COUNTERS; counter += THREADS) {
        uint sum = 0;
        UNROLL
        for (uint i = 0; i < COLUMNS; i++) {
            sum += counters[counter * COLUMNS + (counter + i) % COLUMNS];
        }
        START(counts)[get_group_id(0) * COUNTERS + counter] = sum;
    }
}

/* One group. Given lists, it fills them, which saves a small sort a launch. */
KERNEL void sort_plan(LENGTH_PARAMETERS, CONTROL_PARAMETERS, SPAN(uint, counts),
                      uint counting_groups, ulong bucket_limit, uint in_place, LIST_PARAMETERS,
                      uint window) {
    local digit_summary summary;
    local group_space group;
    local index_t starts[RADIX];
    const index_t length = LENGTH;
    sum_counts(&summary, &group.warp, CONTROL, START(counts), counting_groups, length);

    if (thread_id() == 0) {
        /* Buckets scatter around their likely length. */
        const float bucket_goal = layout.longest_short - layout.longest_short / 32;
        const split planned = plan_split(&summary, length, bucket_goal, bucket_limit);
        write_plan(CONTROL, summary.varying, planned.places, PRESENT(lists) ? 1 : MAX_STEPS,
                   in_place);
        CONTROL->likely_bucket = (uint)min(planned.likely_bucket * 1.25f, bucket_goal) + 8;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    const segment_lists lists = SEGMENT_LISTS;
    if (PRESENT(lists)) list_from_totals(&group, starts, CONTROL, lists, window, length);
}
