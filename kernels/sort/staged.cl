/* A short segment in local memory. It is sorted by ordering tags, one for each element, whose low
 * bits are the element's origin: its place in the staged segment.
 *
 *   ITEMS        the elements for each work-item, an even number; a tile is THREADS * ITEMS
 *   ORIGIN_BITS  enough for every place in a tile */
#pragma once
#include "common/group.cl"
#include "sort/control.cl"

#define TILE (THREADS * ITEMS)
#define ORIGIN_MASK ((1U << ORIGIN_BITS) - 1)

#if ITEMS % 2 || TILE > ORIGIN_MASK + 1
#error "ITEMS must be even, and ORIGIN_BITS must hold a tile"
#endif

#define FOR_ITEMS(i)                                                                               \
    UNROLL                                                                                         \
    for (int i = 0; i < ITEMS; i++)

typedef struct {
    element_t keys[TILE];
    value_t values[HAS_VALUES ? TILE : 1];
} staged_segment;

/* The stretch of ordinals that a segment covers. */
typedef struct {
    ordinal_t least;
    uint unused_bits; /* the leading zeros of the greatest difference from it */
} key_range;

INLINE uint range_bits(key_range range) {
    return 8 * sizeof(ordinal_t) - range.unused_bits;
}

INLINE ordinal_t scale_to_range(ordinal_t ordinal, key_range range) {
    return (ordinal - range.least) << range.unused_bits;
}

INLINE ordinal_t ordinal_of_tag(local const staged_segment *staged, uint tag, key_order order) {
    return ordinal_of_element(staged->keys[tag & ORIGIN_MASK], order);
}

/* How many elements lie from this work-item's first onwards. Each phase asks again. */
INLINE int elements_left(uint count) {
    return (int)warp_disguise(count) - (int)thread_id();
}

/* Copies `count` elements to local memory, and keeps the ordinals of this work-item's, which lie
 * THREADS apart. Past the end the last element stands in, since it widens no range. */
INLINE void stage_segment(local staged_segment *staged, ordinal_t *ordinals, sort_array from,
                          uint count, key_order order) {
    const int last = elements_left(count) - 1;
    element_t keys[ITEMS];
    value_t values[ITEMS];
    from = array_from(from, thread_id());
    FOR_ITEMS(i) keys[i] = from.keys[min(i * THREADS, last)];
    FOR_ITEMS(i) if (HAS_VALUES) values[i] = from.values[min(i * THREADS, last)];
    FOR_ITEMS(i) {
        (staged->keys + thread_id())[i * THREADS] = keys[i];
        ordinals[i] = ordinal_of_element(keys[i], order);
    }
    FOR_ITEMS(i) if (HAS_VALUES)(staged->values + thread_id())[i * THREADS] = values[i];
}

INLINE void store_in_tag_order(local const staged_segment *staged, local const uint *tags,
                               sort_array to, uint count) {
    const int left = elements_left(count);
    element_t keys[ITEMS];
    value_t values[ITEMS];
    FOR_ITEMS(i) {
        const uint origin = (tags + thread_id())[i * THREADS] & ORIGIN_MASK;
        keys[i] = staged->keys[origin];
        if (HAS_VALUES) values[i] = staged->values[origin];
    }
    to = array_from(to, thread_id());
    FOR_ITEMS(i) {
        if (i * THREADS >= left) continue;
        to.keys[i * THREADS] = keys[i];
        if (HAS_VALUES) to.values[i * THREADS] = values[i];
    }
}
