/* Sorts a tile by merging: the way for keys that crowd together, since its time does not depend on
 * them. Ordinals are merged where the keys were staged. Keys that do not follow from their ordinals
 * wait in registers meanwhile. */
#pragma once
#include "sort/staged.cl"

#if TAGS_ARE_KEYS
typedef uint merged_t;
#define MERGED(tile) (tile)->tags->each
#else
typedef element_t merged_t;
#define MERGED(tile) (tile)->staged->keys
#endif

/* Tags go along only if they are needed to find something afterwards. */
#define MERGES_TAGS (HAS_VALUES || !STAGES_ORDINALS)

typedef struct {
    merged_t ordinals[ITEMS];
    uint tags[MERGES_TAGS ? ITEMS : 1];
} merged_stretch;

/* Every two keys of the stretch are compared once, and trade a rank if they are out of order.
 * Returns the keys in `staged`, as they were. */
INLINE void sort_stretch(const tagged_tile *tile, merged_t *staged) {
    local merged_t *own = MERGED(tile) + stretch_start();
    local uint *tags = tile->tags->each + stretch_start();
    merged_t ordinals[ITEMS];
    uint ranks[ITEMS];
    FOR_ITEMS (i) {
        staged[i] = own[i];
        const merged_t ordinal = TAGS_ARE_KEYS ? staged[i] : ordinal_of_staged(tile, staged[i]);
        ordinals[i] = stretch_start() + i < tile->count ? ordinal : ~(merged_t)0;
        ranks[i] = i;
    }
    FOR_ITEMS (i)
        FOR_ITEMS (later) {
            if (later > i && ordinals[later] < ordinals[i]) ranks[i]++, ranks[later]--;
        }
    FOR_ITEMS (i) {
        own[ranks[i]] = ordinals[i];
        if (MERGES_TAGS) tags[ranks[i]] = stretch_start() + i;
    }
}

/* This work-item's stretch of the merger of two neighbouring sorted lists, each of `width`
 * stretches. A search along its diagonal of the merge path finds what each list has given before.
 */
INLINE void merge_stretch(merged_stretch *merged, const tagged_tile *tile, uint width) {
    local const merged_t *lists = MERGED(tile);
    const uint start = (thread_id() & -(2 * width)) * ITEMS, before = stretch_start() - start;
    const uint middle = min(start + width * ITEMS, tile->count);
    const uint end = min(middle + width * ITEMS, tile->count);
    const uint diagonal = stretch_start() + middle; /* left + right */
    uint left = start + EXCESS(before, end - middle), most_left = min(start + before, middle);
    while (left < most_left) {
        const uint probe = (left + most_left) / 2;
        const bool comes_first = lists[probe] <= lists[diagonal - probe - 1];
        left = comes_first ? probe + 1 : left;
        most_left = comes_first ? most_left : probe;
    }

    /* From here positions go by their offsets in bytes, which saves a step for each load. */
    const uint size = sizeof *lists;
    uint right = (diagonal - left) * size;
    left *= size;
    merged_t from_left = AT_OFFSET(merged_t, lists, left);
    merged_t from_right = AT_OFFSET(merged_t, lists, right);
    FOR_ITEMS (i) {
        const bool takes_right =
            (right < end * size) & ((left >= middle * size) | (from_right < from_left));
        merged->ordinals[i] = takes_right ? from_right : from_left;
        if (MERGES_TAGS) merged->tags[i] = tile->tags->each[(takes_right ? right : left) / size];
        if (takes_right) from_right = AT_OFFSET(merged_t, lists, right += size);
        if (!takes_right) from_left = AT_OFFSET(merged_t, lists, left += size);
    }
}

/* Has a barrier, whether the tile is to be merged or not. A crowd is longer than a stretch, so
 * there is at least one round. */
INLINE void merge_tile(const tagged_tile *tile) {
    const uint count = tile->merged ? tile->count : 0;
    const bool has_keys = stretch_start() < count;
    merged_t staged[ITEMS] = {0};
    if (has_keys) sort_stretch(tile, staged);
    local_barrier();
    NO_UNROLL
    for (uint width = 1; width * ITEMS < count; width *= 2) {
        merged_stretch merged = {{0}};
        if (has_keys) merge_stretch(&merged, tile, width);
        local_barrier();
        if (has_keys) {
            local merged_t *own = MERGED(tile) + stretch_start();
            if (!STAGES_ORDINALS && 2 * width * ITEMS >= count) {
                FOR_ITEMS (i) own[i] = staged[i];
            } else {
                FOR_ITEMS (i) own[i] = merged.ordinals[i];
            }
            if (MERGES_TAGS) store_stretch(tile, merged.tags);
        }
        local_barrier();
    }
}
