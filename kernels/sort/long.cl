/* A work-group takes a long segment, and passes it through global memory by itself. If one pass on
 * the top digit that varies leaves short segments, those go to finish.cl. Otherwise every digit
 * that varies gets a pass. */
#include "sort/lists.cl"
#include "sort/tile.cl"

typedef struct {
    tile_elements sorted;
    tile_space tile;
    uint totals[KEY_BYTES][RADIX];
    uint commonest[KEY_BYTES];
    uint past_the_end[WARP_SIZE]; /* counting here is cheaper than a branch */
} long_space;

/* Counts the digits at the lowest `places` places. Returns a bit for each place where they vary. */
INLINE uint count_segment(local long_space *space, global const element_t *keys, index_t count,
                          uint places, key_order order) {
    for (uint i = thread_id(); i < KEY_BYTES * RADIX; i += THREADS) {
        space->totals[i / RADIX][i % RADIX] = 0;
    }
    if (thread_id() < WARP_SIZE) space->past_the_end[thread_id()] = 0;
    if (thread_id() < KEY_BYTES) space->commonest[thread_id()] = 0;
    local_barrier();

    for (index_t first = 0; first < count; first += TILE) {
        const int last = (int)min(count - first, (index_t)TILE) - 1 - (int)thread_id();
        element_t loaded[ITEMS];
        FOR_ROWS(row, ITEMS)
        loaded[row] = (keys + first + thread_id())[min((int)row * THREADS, last)];
#pragma unroll 1
        for (uint place = 0; place < places; place++) {
            const digit_reader reader = digit_reader_at(order, place);
            FOR_ROWS(row, ITEMS) {
                local uint *total = &space->totals[place][digit_of(loaded[row], reader)];
                atomic_inc((int)row * THREADS <= last ? total : &space->past_the_end[lane_id()]);
            }
        }
    }
    local_barrier();
    for (uint i = thread_id(); i < places * RADIX; i += THREADS) {
        /* Only a count above the mean can be the greatest, which spares most of the atomics. */
        const uint total = space->totals[i / RADIX][i % RADIX];
        if (total >= count / RADIX) atomic_max(&space->commonest[i / RADIX], total);
    }
    local_barrier();

    uint varying = 0;
#pragma unroll
    for (uint place = 0; place < KEY_BYTES; place++) {
        varying |= (place < places && space->commonest[place] < count) << place;
    }
    return varying;
}

/* The segment's keys differ only in their lowest `places` digits. */
INLINE void sort_long(local long_space *space, sort_arrays arrays, segment_lists lists, segment own,
                      uint places, key_order order) {
    uint passes = count_segment(space, pick_array(arrays, own.source).keys + own.start,
                                own.end - own.start, places, order);
    const uint top = 31 - clz(passes | 1);
    const bool splits = popcount(passes) > 2 && space->commonest[top] <= lists.longest_short;
    if (splits) passes = 1U << top;

    index_t digit_start = 0;
    for (; passes; passes &= passes - 1) {
        const uint place = popcount(~passes & (passes - 1));
        const uint target = own.source == SPARE ? OUTPUT : SPARE;
        const uint total = speaks_for_digit() ? space->totals[place][thread_id()] : 0;
        digit_start = own.start + group_prefix_sum(&space->tile.rank.group, total).before;
        pass_stretch(&space->tile, &space->sorted, pick_array(arrays, own.source), own.start,
                     own.end, digit_reader_at(order, place), pick_array(arrays, target),
                     digit_start, own.end);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        own.source = target;
    }

    if (speaks_for_digit()) space->tile.shifts[thread_id()] = digit_start;
    local_barrier();
    if (!splits) {
        copy_elements(pick_array(arrays, own.source), arrays.output, own.start + thread_id(),
                      THREADS, own.end);
    } else if (speaks_for_digit()) {
        const uint window =
            max(lists.longest_short - space->commonest[top], lists.longest_short / 2);
        list_buckets(lists, space->tile.shifts, thread_id(), window, own);
    }
    local_barrier();
}

KERNEL void sort_long_segments(SORT_PARAMETERS, LENGTH_PARAMETERS, CONTROL_PARAMETERS,
                               LIST_PARAMETERS) {
    local long_space space;
    const sort_arrays arrays = SORT_ARRAYS;
    const segment_lists lists = SEGMENT_LISTS;
    const uint count = list_length(lists.longs);
    for (uint number = get_group_id(0); number < count; number += get_num_groups(0)) {
        sort_long(&space, arrays, lists, lists.longs.entries[number], CONTROL->finish_places,
                  order);
    }
}
