/* The start of a segmented sort. Tiny segments are sorted here, many to a tile. Longer ones are
 * listed, for a work-group each, and huge ones are cut into runs for runs.cl.
 *
 *   ITEMS  the elements that a work-item holds
 *   TINY   the longest segment that is sorted here; at most a tile */
#include "common/group.cl"
#include "sort/lists.cl"

#define TILE (THREADS * ITEMS)

#if TINY > TILE
#error "a tiny segment must fit a tile"
#endif

/* One work-item. Huge segments take an even number of passes, to end in the output: passing the top
 * digit twice changes nothing. */
KERNEL void sort_plan_segments(key_order order, CONTROL_PARAMETERS) {
    if (get_global_id(0) != 0) return;
    const uint places = place_count(order);
    CONTROL->steps = places + places % 2;
    for (uint step = 0; step < MAX_STEPS; step++) CONTROL->places[step] = min(step, places - 1);
    CONTROL->first_target = SPARE;
    CONTROL->finish_places = places;
    clear_counters(CONTROL);
}

INLINE segment segment_at(index_span offsets, ulong fixed_length, ulong number, index_t length) {
    const ulong start = offsets.words ? load_index(offsets, number) : number * fixed_length;
    const ulong end = offsets.words ? load_index(offsets, number + 1) : start + fixed_length;
    const segment clamped = {min(start, (ulong)length), min(max(start, end), (ulong)length), INPUT};
    return clamped;
}

INLINE void list_runs(global sort_control *control, global run *list, uint room, segment whole,
                      index_t run_length) {
    const uint count = ceil_div(whole.end - whole.start, run_length);
    const uint first = min(atomic_add(&control->run_count, count), room);
    const uint end = min(first + count, room);
    for (uint number = first; number < end; number++) {
        const index_t start = whole.start + (number - first) * run_length;
        const run listed = {
            start, min(start + run_length, whole.end), whole.start, whole.end, first, end};
        list[number] = listed;
    }
}

#if KEY_BYTES == 8
typedef ulong4 ordinal_vector;
#else
typedef uint4 ordinal_vector;
#endif

/* A group's tiny segments, packed end to end, each padded to whole vectors of four. */
typedef struct {
    uint firsts[THREADS + 1]; /* where each starts in the packing */
    index_t starts[THREADS];  /* and in the input */
    uint counts[THREADS];
    union {
        ordinal_t each[TILE];
        ordinal_vector vectors[TILE / 4];
    } ordinals;
    group_space group;
} batch_space;

/* The last segment that starts at or before a place in the packing. */
INLINE uint segment_holding(local const batch_space *space, uint packed) {
    uint number = 0;
    UNROLL
    for (uint stride = THREADS / 2; stride; stride /= 2) {
        if (space->firsts[number + stride] <= packed) number += stride;
    }
    return number;
}

/* How many of the ordinals in [start, end) come before the one at `own`: those before it that are
 * no greater, and those after it that are less. */
INLINE uint rank_among(local const batch_space *space, uint start, uint end, uint own) {
    const ordinal_t ordinal = space->ordinals.each[own];
    const ordinal_vector beside = space->ordinals.vectors[own / 4];
    /* A float is counted by the multipliers, while the logic units are busy comparing. */
    float rank = (own % 4 > 0 && beside.x == ordinal) + (own % 4 > 1 && beside.y == ordinal) +
                 (own % 4 > 2 && beside.z == ordinal);
#pragma unroll 2
    for (uint i = start / 4; i < (ordinal ? end : own) / 4; i++) {
        const ordinal_vector others = space->ordinals.vectors[i];
        const ordinal_t bar = ordinal - (i >= own / 4);
        if (others.x <= bar) rank += 1;
        if (others.y <= bar) rank += 1;
        if (others.z <= bar) rank += 1;
        if (others.w <= bar) rank += 1;
    }
    return (uint)rank;
}

/* Sorts the whole segments in [first, end) of the packing, which is at most a tile. */
INLINE void sort_packed(local batch_space *space, sort_array from, sort_array to, uint first,
                        uint end, key_order order) {
    element_t keys[ITEMS];
    value_t values[ITEMS];
    uint numbers[ITEMS]; /* of the segments; THREADS for padding */
    UNROLL
    for (uint row = 0; row < ITEMS; row++) {
        const uint packed = first + row * THREADS + thread_id();
        const uint number = segment_holding(space, min(packed, end - 1));
        const uint within = packed - space->firsts[number], count = space->counts[number];
        const index_t at = space->starts[number] + min(within, count - 1);
        numbers[row] = within < count ? number : THREADS;
        keys[row] = from.keys[at];
        if (HAS_VALUES) values[row] = from.values[at];
    }
    UNROLL
    for (uint row = 0; row < ITEMS; row++) {
        space->ordinals.each[row * THREADS + thread_id()] =
            numbers[row] < THREADS ? ordinal_of_element(keys[row], order) : ~(ordinal_t)0;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    UNROLL
    for (uint row = 0; row < ITEMS; row++) {
        const uint number = numbers[row];
        if (number == THREADS) continue;
        const index_t at = space->starts[number] + rank_among(space, space->firsts[number] - first,
                                                              space->firsts[number + 1] - first,
                                                              row * THREADS + thread_id());
        to.keys[at] = keys[row];
        if (HAS_VALUES) to.values[at] = values[row];
    }
    local_barrier();
}

/* A group to `batch` segments, at most one for each work-item. */
KERNEL void sort_tiny_segments(SORT_PARAMETERS, LENGTH_PARAMETERS, CONTROL_PARAMETERS,
                               INDICES(offsets), ulong fixed_length, ulong segment_count,
                               uint batch, LIST_PARAMETERS, ulong huge, SPAN(index_t, runs),
                               uint run_room, ulong run_length) {
    local batch_space space;
    const ulong number = (ulong)get_group_id(0) * batch + thread_id();
    segment own = {0, 0, INPUT};
    if (thread_id() < batch && number < segment_count) {
        own = segment_at(INDEX_SPAN(offsets), fixed_length, number, LENGTH);
    }
    const index_t count = own.end - own.start;
    if (count > huge) {
        list_runs(CONTROL, (global run *)START(runs), run_room, own, run_length);
    } else if (count > TINY) {
        const segment_lists lists = SEGMENT_LISTS;
        list_segment(lists, own.start, own.end, INPUT);
    }

    const group_sum packing =
        group_prefix_sum(&space.group, count <= TINY ? ((uint)count + 3) / 4 * 4 : 0);
    space.counts[thread_id()] = (uint)count;
    space.firsts[thread_id()] = packing.before;
    space.starts[thread_id()] = own.start;
    if (thread_id() == 0) space.firsts[THREADS] = packing.total;
    local_barrier();

    const sort_arrays arrays = SORT_ARRAYS;
    for (uint first = 0; first < packing.total;) {
        const uint end = first + TILE >= packing.total
                             ? packing.total
                             : space.firsts[segment_holding(&space, first + TILE)];
        sort_packed(&space, arrays.input, arrays.output, first, end, order);
        first = end;
    }
}
