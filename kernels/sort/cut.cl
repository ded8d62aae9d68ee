/* After the passes: lists the buckets that they leave to be finished. If they leave none, but have
 * not ended in the output, copies the elements there. */
#include "sort/lists.cl"

/* Where the bucket that holds `probe` starts or, with `past`, ends. A bucket is the keys that share
 * all but their lowest `bits` bits, which may be all. Most are shorter than `likely`. */
INLINE index_t bucket_edge(global const element_t *keys, index_t length, index_t probe, bool past,
                           uint bits, index_t likely, key_order order) {
    const ordinal_t probed = ordinal_of_element(keys[probe], order);
    /* Distances from the probe: the greatest known to be inside, and the least known outside. */
    index_t inside = 0, outside = past ? length - probe : probe + 1;
    for (index_t trial = min(outside / 2, likely); outside - inside > 1;) {
        const element_t key = keys[past ? probe + trial : probe - trial];
        const bool same = (ordinal_of_element(key, order) ^ probed) >> (bits - 1) <= 1;
        inside = same ? trial : inside;
        outside = same ? outside : trial;
        trial = inside + (outside - inside) / 2;
    }
    return past ? probe + outside : probe - inside;
}

#define PROBES (THREADS / 2 - 1) /* for each group; it also looks at the next group's first */

/* Probes every `spacing` elements, which is less than a short segment's most. From one probed
 * bucket to the next is one segment if that is short; otherwise the probed bucket is a segment by
 * itself. So a long segment is always a single bucket. */
KERNEL void sort_cut(SORT_PARAMETERS, LENGTH_PARAMETERS, CONTROL_PARAMETERS, LIST_PARAMETERS,
                     uint spacing) {
    local index_t edges[THREADS];
    const sort_arrays arrays = SORT_ARRAYS;
    const uint source = source_of_step(CONTROL, CONTROL->steps);
    const sort_array passed = pick_array(arrays, source);
    const index_t length = LENGTH;
    if (CONTROL->finish_places == 0) {
        copy_elements(passed, arrays.output, get_global_id(0), get_global_size(0), length);
        return;
    }

    const uint item = get_local_id(0);
    const ulong probe = ((ulong)get_group_id(0) * PROBES + item / 2) * spacing;
    const bool past = item % 2;
    edges[item] = probe < length
                      ? bucket_edge(passed.keys, length, probe, past, 8 * CONTROL->finish_places,
                                    CONTROL->likely_bucket, order)
                      : length;
    local_barrier();
    if (!past && item / 2 < PROBES) {
        const segment_lists lists = SEGMENT_LISTS;
        const index_t start = edges[item], next_start = edges[item + 2];
        const index_t end =
            next_start - start > layout.longest_short ? edges[item + 1] : next_start;
        list_segment(lists, start, end, source);
        list_segment(lists, end, next_start, source);
    }
    end_of_branch();
}
