/* After the finish: merges the sorted tiles of the few buckets that came out longer than one. */
#include "sort/arrays.cl"

#define MERGED_EACH 4 /* outputs that share one search; a tile is a multiple of it */

INLINE bool is_less(sort_array from, index_t a, index_t b, key_order order) {
    return ordinal_of_element(from.keys[a], order) < ordinal_of_element(from.keys[b], order);
}

INLINE void move_element(sort_array from, index_t source, sort_array to, index_t target) {
    to.keys[target] = from.keys[source];
    if (HAS_VALUES) to.values[target] = from.values[source];
}

/* The outputs from `first` on, of the merger of two neighbouring sorted lists of `width`. A search
 * along their diagonal of the merge path finds what each list has given before. */
INLINE void merge_outputs(sort_array from, sort_array to, index_t first, index_t length,
                          index_t width, key_order order) {
    const index_t start = (first / width & -2) * width;
    const index_t middle = start + min(width, length - start);
    const index_t end = middle + min(width, length - middle);
    index_t left = start + EXCESS(first - start, end - middle), most_left = min(first, middle);
    NO_UNROLL
    while (left < most_left) {
        const index_t probe = left + (most_left - left) / 2;
        const bool comes_later = is_less(from, first - probe + middle - 1, probe, order);
        left = comes_later ? left : probe + 1;
        most_left = comes_later ? probe : most_left;
    }
    index_t right = first - left + middle;
    NO_UNROLL
    for (index_t at = first; at < min(first + MERGED_EACH, end); at++) {
        const bool takes_right =
            right < end && (left == middle || is_less(from, right, left, order));
        move_element(from, takes_right ? right++ : left++, to, at);
    }
}

/* Merges each two neighbours among sorted lists of `width`. With one list, it copies. */
INLINE void merge_pass(sort_array from, sort_array to, index_t length, index_t width,
                       key_order order) {
    const index_t merged = width < length ? length : 0;
    NO_UNROLL
    for (index_t at = get_local_id(0) * MERGED_EACH; at < merged; at += THREADS * MERGED_EACH)
        merge_outputs(from, to, at, length, width, order);
    NO_UNROLL
    for (index_t at = merged + get_local_id(0); at < length; at += THREADS)
        move_element(from, at, to, at);
    global_barrier();
}

/* A work-group to a bucket. */
KERNEL void sort_merge_oversized(ARRAY(sorted), ARRAY(spare), key_order order, WORKSPACE,
                                 ulong list, uint tile) {
    const sort_array sorted = ARRAY_OF(sorted), spare = ARRAY_OF(spare);
    const uint buckets = COUNTERS->oversized_buckets;
    for (uint number = get_group_id(0); number < buckets; number += get_num_groups(0)) {
        const sort_segment bucket = IN_WORKSPACE(sort_segment, list)[number];
        bool is_away = false;
        for (ulong width = tile; width < bucket.length || is_away; width *= 2, is_away = !is_away) {
            merge_pass(array_from(is_away ? spare : sorted, bucket.start),
                       array_from(is_away ? sorted : spare, bucket.start), bucket.length,
                       min(width, (ulong)bucket.length), order);
        }
    }
}
