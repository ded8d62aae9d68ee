/* The end of a sort: a work-group takes a short segment, sorts it in local memory, and writes it to
 * the output. A small input is one such segment, and needs no other kernel. */
#include "sort/bins.cl"
#include "sort/crowds.cl"
#include "sort/lists.cl"

/* Sorts 1 to TILE elements; `to` may be `from`. The way that is not taken is given no work,
 * which keeps the barriers out of branches. */
INLINE void sort_short(local bin_space *space, local crowd_space *crowds,
                       local staged_segment *staged, sort_array from, sort_array to, uint count,
                       key_order order) {
    ordinal_t ordinals[ITEMS];
    empty_bins(space);
    stage_segment(staged, ordinals, from, count, order);
    const key_range range = find_range(space, ordinals);
    const uint fullest = deal_tags(space, ordinals, count, range);

    const bool crowded = fullest > (tags_are_exact(range) ? EXACT_CROWD : ROUNDED_CROWD);
    settle_tags(space, crowded ? 0 : fullest);
    sort_crowded(crowds, staged, space->in_turn.tags, crowded ? count : 0, range, order);

    if (crowded || tags_are_exact(range)) {
        store_in_tag_order(staged, space->in_turn.tags, to, count);
    } else {
        store_breaking_ties(staged, space->in_turn.tags, to, count, order);
    }
    local_barrier();
}

/* Without lists, the one segment is the whole input. */
KERNEL void sort_finish(SORT_PARAMETERS, LENGTH_PARAMETERS, CONTROL_PARAMETERS, LIST_PARAMETERS) {
    local bin_space space;
    local crowd_space crowds;
    local staged_segment staged;
    const sort_arrays arrays = SORT_ARRAYS;
    const segment_lists lists = SEGMENT_LISTS;
    const segment whole = {0, LENGTH, INPUT};
    const uint count = PRESENT(lists) ? list_length(lists.shorts) : whole.end != 0;

    for (uint number = get_group_id(0); number < count; number += get_num_groups(0)) {
        const segment own = PRESENT(lists) ? lists.shorts.entries[number] : whole;
        sort_short(&space, &crowds, &staged, array_from(pick_array(arrays, own.source), own.start),
                   array_from(arrays.output, own.start), own.end - own.start, order);
    }
}
