/* The end of a sort: each listed short segment is sorted on its way to the output. */
#include "sort/lists.cl"
#include "sort/short.cl"

KERNEL void sort_finish(SORT_PARAMETERS, LENGTH_PARAMETERS, CONTROL_PARAMETERS, LIST_PARAMETERS) {
    local short_space space;
    const sort_arrays arrays = SORT_ARRAYS;
    const segment_lists lists = SEGMENT_LISTS;
    const segment_list list = TILE == lists.longest_short ? lists.shorts : lists.smalls;
    const uint count = list_length(list);
    for (uint number = get_group_id(0); number < count; number += get_num_groups(0)) {
        const segment own = list.entries[number];
        sort_short(&space, array_from(pick_array(arrays, own.source), own.start),
                   array_from(arrays.output, own.start), own.end - own.start, order);
    }
}
