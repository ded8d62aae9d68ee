/* Sorted tags that dropped bits may tie on the rest, although their keys differ. That is rare, so
 * the work-items first mark where it happens, and then sort the tags that tie with each other. */
#pragma once
#include "sort/staged.cl"

#if ITEMS > 31
#error "a stretch's marks must fit a word"
#endif

/* A bit for each tag of this work-item's stretch that ties with the one before it. */
INLINE uint mark_ties(const tagged_tile *tile, const uint *tags, uint before) {
    uint marks = 0;
    FOR_ITEMS (i)
        marks |= (tags[i] ^ (i ? tags[i - 1] : before)) <= origin_mask(tile) ? 1U << i : 0;
    return marks & ((1U << min(tile->count - stretch_start(), (uint)ITEMS)) - 1);
}

INLINE bool is_marked(local const uint *marks, uint position) {
    return position < TILE && marks[position / ITEMS] >> position % ITEMS & 1;
}

/* By insertion, from the second of them on. They lay in one bin, so they are few. */
INLINE void sort_tied(const tagged_tile *tile, local const uint *marks, uint second) {
    local uint *tags = tile->tags->each;
    NO_UNROLL
    for (uint next = second; is_marked(marks, next); next++) {
        const uint tag = tags[next];
        const ordinal_t ordinal = ordinal_of_tag(tile, tag);
        uint at = next;
        NO_UNROLL
        for (; at >= second && ordinal_of_tag(tile, tags[at - 1]) > ordinal; at--)
            tags[at] = tags[at - 1];
        tags[at] = tag;
    }
}

/* Tags that tie with each other are left to the work-item that has their first mark. */
INLINE void break_ties(const tagged_tile *tile, local const uint *marks) {
    const uint own = tile->dropped_bits ? marks[thread_id()] : 0;
    uint firsts = own & ~(own << 1 | (own & 1 && is_marked(marks, stretch_start() - 1)));
    NO_UNROLL
    for (; firsts; firsts &= firsts - 1)
        sort_tied(tile, marks, stretch_start() + popcount(~firsts & (firsts - 1)));
    local_barrier();
}
