/* A work-group sorts one tile in local memory: in bins, or by merging if its keys crowd.
 *
 * Work may depend on the keys, but as few barriers as possible do: each one in a branch doubles
 * the code that PoCL compiles. */
#pragma once
#include "sort/bins.cl"
#include "sort/crowds.cl"

/* With more keys than this in a bin, spreading them again pays. */
#define UNEVEN_BIN 28
#define MOST_SPREADS 4

/* And with more than these, merging does: for exact tags, and for those that can tie. */
#define EXACT_CROWD 96
#define TYING_CROWD 28
#if !STAGES_ORDINALS && ITEMS > TYING_CROWD
#error "a crowd must be longer than a stretch"
#endif

typedef struct {
    bin_space bins;
    ordinal_t least[WARPS], greatest[WARPS], gap[WARPS];
} short_space;

INLINE ordinal_t warp_max_ordinal(local warp_space *space, ordinal_t ordinal) {
#if KEY_BYTES == 8
    const uint high = warp_max(space, ordinal >> 32);
    return upsample(high, warp_max(space, ordinal >> 32 == high ? (uint)ordinal : 0));
#else
    return warp_max(space, ordinal);
#endif
}

/* A group finds its greatest ordinal in two steps, with a barrier between. */
INLINE void post_greatest(local short_space *space, local ordinal_t *of_warps, ordinal_t own) {
    own = warp_max_ordinal(&space->bins.group.warp, own);
    if (lane_id() == 0) of_warps[warp_id()] = own;
}

INLINE ordinal_t greatest_posted(local const ordinal_t *of_warps) {
#if defined(WARP_LOCAL) || WARPS > WARP_SIZE
    ordinal_t greatest = 0;
    UNROLL
    for (uint warp = 0; warp < WARPS; warp++) greatest = max(greatest, of_warps[warp]);
    return greatest;
#else
    return warp_max_ordinal(0, of_warps[lane_id() % WARPS]);
#endif
}

/* Its barrier is also the one between reading a tile and writing it in place. */
INLINE key_range find_range(local short_space *space, ordinal_t *ordinals, uint count) {
    ordinal_t least = ~(ordinal_t)0, greatest = 0;
    if (first_held() < count) {
        FOR_PADDING (i, count) ordinals[i] = ordinals[0];
        FOR_ITEMS (i) {
            least = min(least, ordinals[i]);
            greatest = max(greatest, ordinals[i]);
        }
    }
    post_greatest(space, space->least, ~least); /* the least has the greatest complement */
    post_greatest(space, space->greatest, greatest);
    global_barrier();
    least = ~greatest_posted(space->least);
    const key_range range = {least, greatest_posted(space->greatest) - least};
    return range;
}

/* Stages up to TILE held elements, and finds their ordinals and range. */
INLINE void stage_tile(local short_space *space, tagged_tile *tile, ordinal_t *ordinals,
                       const held_elements *held) {
    empty_bins(&space->bins);
    stage_elements(tile, ordinals, held);
    choose_tags(tile, find_range(space, ordinals, tile->count));
}

/* Floats of both signs leave most of their range empty: the exponents below their least magnitude.
 * A group measures that gap here, before the barrier in stage_tile. */
INLINE void post_gap(local short_space *space, const held_elements *held, key_order order) {
    ordinal_t gap = ~(ordinal_t)0; /* zeros wrap to this, and so are left out; padding is zero */
    FOR_ITEMS (i) {
        const ordinal_t bits = (key_bits)(held->keys[i] >> key_shift(order));
        gap = min(gap, (bits & (ordinal_t)order.mask / 2) - 1);
    }
    post_greatest(space, space->gap, ~gap);
}

/* With the gap taken out, the ordinals fill the bins more evenly, and tie less. */
INLINE void close_gap(local short_space *space, tagged_tile *tile, ordinal_t *ordinals) {
    const ordinal_t zero = (ordinal_t)(tile->order.infinity ^ tile->order.flip);
    if (tile->range.least >= zero || zero - tile->range.least >= tile->range.span) return;
    const ordinal_t gap = ~greatest_posted(space->gap);
    FOR_ITEMS (i) ordinals[i] += ordinals[i] < zero ? gap : ordinals[i] > zero ? -gap : 0;
    const key_range closed = {tile->range.least + gap, tile->range.span - 2 * gap};
    choose_tags(tile, closed);
}

INLINE void order_tags(local short_space *space, tagged_tile *tile, const ordinal_t *ordinals) {
    uint tags[ITEMS] = {0}, spots[ITEMS] = {0}, fullest;
    if (warp_holds_any(tile->count)) {
        FOR_ITEMS (i) tags[i] = tag_of(tile, ordinals[i], first_held() + i * WARP_SIZE);
        find_spots(spots, tile, tags);
        FOR_PADDING (i, tile->count) tags[i] = UINT_MAX;
    }
    const uint crowd = tile->dropped_bits ? TYING_CROWD : EXACT_CROWD;
    /* A bin with a quarter of the tile likely holds equal keys. Spreading parts those only if their
     * spots count their origins, and is otherwise not worth a try. */
    const uint hopeless = tile->origin_bits && !tile->dropped_bits ? TILE : tile->count / 4;
    NO_UNROLL
    for (int spreads = tile->dropped_bits ? 1 : MOST_SPREADS;; spreads--) {
        fullest = count_bins(&space->bins, spots, tile->count);
        if (fullest <= UNEVEN_BIN || fullest > hopeless || spreads == 0) break;
        spread_evenly(&space->bins, spots, tile->count);
    }
    tile->merged = fullest > crowd;
    deal_tags(&space->bins, tile, tags, spots);
    settle_tags(&space->bins, tile, tile->merged ? 0 : fullest);
    merge_tile(tile);
    if (!TAGS_ARE_KEYS && (ON_CPU || tile->dropped_bits))
        break_ties(tile, space->bins.in_turn.tie_marks);
}

/* Sorts the held elements into `to`, from `target` on. They may have come from there.
 * `has_all_keys` is for a whole input or segment, which spans zero far more often than a bucket. */
INLINE void sort_short(local short_space *space, tagged_tile *tile, const held_elements *held,
                       sort_array to, index_t target, const bool has_all_keys) {
    ordinal_t ordinals[ITEMS];
    if (KEY_IS_FLOAT && has_all_keys) post_gap(space, held, tile->order);
    stage_tile(space, tile, ordinals, held);
    /* Equal keys are in order already. Bare ones seldom come here, since they are not read. */
    if (!BARE_KEYS && tile->range.span == 0) {
        store_whole(held, array_from(to, target), tile->count);
        tile->count = 0;
    }
    if (KEY_IS_FLOAT && has_all_keys) close_gap(space, tile, ordinals);
    if (ON_CPU || tile->count) {
        order_tags(space, tile, ordinals);
        store_in_tag_order(tile, to, target);
    }
    local_barrier();
}
