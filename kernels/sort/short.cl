/* A work-group sorts a short segment in local memory: in bins, or by passes if its keys crowd. */
#pragma once
#include "sort/bins.cl"
#include "sort/crowds.cl"

typedef struct {
    staged_segment staged;
    bin_space bins;
    crowd_space crowds;
} short_space;

/* Sorts 1 to TILE elements; `to` may be `from`. The way that is not taken is given no work,
 * which keeps the barriers out of branches. */
INLINE void sort_short(local short_space *all, sort_array from, sort_array to, uint count,
                       key_order order) {
    local bin_space *space = &all->bins;
    local staged_segment *staged = &all->staged;
    ordinal_t ordinals[ITEMS];
    empty_bins(space);
    stage_segment(staged, ordinals, from, count, order);
    const key_range range = find_range(space, ordinals);
    const uint fullest = deal_tags(space, ordinals, count, range);

    const bool crowded = fullest > (tags_are_exact(range) ? EXACT_CROWD : ROUNDED_CROWD);
    settle_tags(space, crowded ? 0 : fullest);
    sort_crowded(&all->crowds, staged, space->in_turn.tags, crowded ? count : 0, range, order);

    if (crowded || tags_are_exact(range)) {
        store_in_tag_order(staged, space->in_turn.tags, to, count);
    } else {
        store_breaking_ties(staged, space->in_turn.tags, to, count, order);
    }
    local_barrier();
}
