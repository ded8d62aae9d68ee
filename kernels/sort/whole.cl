/* Sorts what fits one tile and lies in one piece: a small input, or a caller's short segments. */
#include "sort/short.cl"

/* Each listed segment or, with no workspace, the whole input. An absent output is the input: each
 * buffer that a launch names costs the driver time. */
KERNEL void sort_whole(ARRAY(from), ARRAY(to), key_order order, WORKSPACE, LENGTH_PARAMETERS,
                       uint which_list, segment_list list) {
    local staged_elements staged;
    local tile_tags tags;
    local short_space space;
    const sort_array from = ARRAY_OF(from);
    const sort_array to = {PRESENT(to_keys) ? START(to_keys) : from.keys,
                           PRESENT(to_values) ? START(to_values) : from.values};
    sort_segment segment = {0, LENGTH};
    const uint count =
        PRESENT(workspace) ? min(COUNTERS->segments[which_list], (uint)list.room) : 1;
    for (uint number = get_group_id(0); number < count; number += get_num_groups(0)) {
        if (PRESENT(workspace)) segment = IN_WORKSPACE(sort_segment, list.offset)[number];
        tagged_tile tile = {&staged, &tags, segment.length, order};
        held_elements held;
        load_whole(&held, array_from(from, segment.start), tile.count);
        sort_short(&space, &tile, &held, to, segment.start, true);
    }
}
