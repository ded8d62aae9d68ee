/* Sorts a tile's tags in one step, if its keys are spread fairly evenly.
 *
 * The tags are dealt by their size, in any order, into about as many bins as there are keys. That
 * leaves each near its final position, and a few rounds of swaps between neighbours bring it there.
 *
 *   BIN_VECTORS  may be set, for more bins than usual */
#pragma once
#include "sort/ties.cl"

#ifndef BIN_VECTORS
#define BIN_VECTORS BIN_VECTORS_FOR(ITEMS)
#endif

/* The bins of the last few work-items take the padding, one for each lane. */
#define KEY_BIN_OWNERS (THREADS - WARP_SIZE / (4 * BIN_VECTORS) - 1)
#define KEY_BINS (4 * BIN_VECTORS * KEY_BIN_OWNERS)

/* A tag's spot is its bin, with this many bits after the point. */
#define SPOT_BITS 16

typedef struct {
    uint first, last;
} stretch_ends;

typedef struct {
    union {
        uint4 bin_vectors[BIN_VECTORS * THREADS];
        uint bins[4 * BIN_VECTORS * THREADS];
        stretch_ends ends[2][THREADS];
        uint tie_marks[THREADS]; /* written while only ends[1] is still read */
    } in_turn;
    uint fullest;
    group_space group;
} bin_space;

INLINE void empty_bins(local bin_space *space) {
    local uint4 *own = space->in_turn.bin_vectors + thread_id();
    UNROLL
    for (uint i = 0; i < BIN_VECTORS; i++) own[i * THREADS] = 0;
    if (thread_id() == 0) space->fullest = 0;
}

/* Spreads the tile's range over the bins. An exact tag's origin counts, which parts equal keys.
 * Tags that dropped bits stay with those they tie with, so that a bin's size limits the ties. */
INLINE void find_spots(uint *spots, const tagged_tile *tile, const uint *tags) {
    const uint greatest = tag_of(tile, tile->range.least + tile->range.span, origin_mask(tile)) | 1;
    const uint unused_bits = clz(greatest), counted = tile->dropped_bits ? ~origin_mask(tile) : ~0U;
    const float rounded_down = (KEY_BINS << SPOT_BITS) * 0x0.ffffp32f;
    const uint scale = (uint)(rounded_down / (float)(greatest << unused_bits));
    FOR_ITEMS (i) spots[i] = mul_hi((tags[i] & counted) << unused_bits, scale);
}

INLINE uint4 starts_of_four(uint start, uint4 counts) {
    const uint second = start + counts.x, third = second + counts.y;
    return (uint4)(start, second, third, third + counts.z);
}

/* Turns the bins' counts into their starts, and returns the greatest count. */
INLINE uint sum_bins(local bin_space *space) {
    local uint4 *own = space->in_turn.bin_vectors + thread_id() * BIN_VECTORS;
    uint4 counts[BIN_VECTORS];
    uint sum = 0, fullest = 0;
    UNROLL
    for (uint i = 0; i < BIN_VECTORS; i++) {
        counts[i] = own[i];
        sum += counts[i].x + counts[i].y + counts[i].z + counts[i].w;
        fullest = max(max(max(max(fullest, counts[i].x), counts[i].y), counts[i].z), counts[i].w);
    }
    fullest = warp_max(&space->group.warp, thread_id() < KEY_BIN_OWNERS ? fullest : 0);
    if (lane_id() == 0) atomic_max(&space->fullest, fullest);

    uint start = group_prefix_sum(&space->group, sum).before;
    fullest = space->fullest;
    UNROLL
    for (uint i = 0; i < BIN_VECTORS; i++) {
        const uint4 starts = starts_of_four(start, counts[i]);
        own[i] = starts;
        start = starts.w + counts[i].w;
    }
    local_barrier();
    return fullest;
}

/* Leaves each bin's start, and returns the most keys in one. */
INLINE uint count_bins(local bin_space *space, uint *spots, uint count) {
    if (warp_holds_any(count)) {
        FOR_PADDING (i, count) spots[i] = (KEY_BINS + lane_id()) << SPOT_BITS;
        FOR_ITEMS (i) atomic_inc(&space->in_turn.bins[spots[i] >> SPOT_BITS]);
    }
    local_barrier();
    return sum_bins(space);
}

/* Gives the keys of each bin as many bins as their number deserves, and empties the bins. Keys
 * whose density changes smoothly, as that of floats does, then lie evenly. */
INLINE void spread_evenly(local bin_space *space, uint *spots, uint count) {
    if (warp_holds_any(count)) {
        const uint share = (KEY_BINS << SPOT_BITS) / count;
        FOR_ITEMS (i) {
            local const uint *bin = &space->in_turn.bins[spots[i] >> SPOT_BITS];
            spots[i] =
                bin[0] * share + mul_hi(spots[i] << (32 - SPOT_BITS), (bin[1] - bin[0]) * share);
        }
    }
    local_barrier();
    empty_bins(space);
    local_barrier();
}

/* Leaves the tags in the order of their bins or, for a merge, of their origins. */
INLINE void deal_tags(local bin_space *space, const tagged_tile *tile, const uint *tags,
                      uint *spots) {
    if (warp_holds_any(tile->count)) {
        if (tile->merged) {
            local uint *own = tile->tags->each + first_held();
            FOR_ITEMS (i)
                if (TAGS_ARE_KEYS) own[i * WARP_SIZE] = tags[i];
        } else {
            FOR_ITEMS (i) spots[i] = atomic_inc(&space->in_turn.bins[spots[i] >> SPOT_BITS]);
            FOR_ITEMS (i) tile->tags->each[spots[i]] = tags[i];
        }
    }
    local_barrier();
}

INLINE void order_pair(uint *tags, int first) {
    const uint least = min(tags[first], tags[first + 1]);
    tags[first + 1] = max(tags[first], tags[first + 1]);
    tags[first] = least;
}

/* Odd-even transposition, on the stretches in registers. n rounds sort any bin of n keys; a turn of
 * the loop is two. Also marks the ties. A barrier must follow. */
INLINE void settle_tags(local bin_space *space, const tagged_tile *tile, uint rounds) {
    const uint count = tile->merged ? 0 : tile->count;
    const bool has_tags = stretch_start() < count, has_next = stretch_start() + ITEMS < count;
    uint tags[ITEMS] = {0}, before = 0;
    if (has_tags) load_stretch(tile, tags);
    NO_UNROLL
    for (uint turns = max((rounds + 1) / 2, 1U);; turns--) {
        local stretch_ends *ends = space->in_turn.ends[turns % 2] + thread_id();
        if (has_tags) {
            FOR_ITEMS (i)
                if (i % 2 == 0) order_pair(tags, i);
            ends->first = tags[0];
            ends->last = tags[ITEMS - 1];
            FOR_ITEMS (i)
                if (i % 2 == 1 && i + 1 < ITEMS) order_pair(tags, i);
        }
        local_barrier();
        if (has_tags && thread_id() > 0) {
            before = min(tags[0], ends[-1].last);
            tags[0] = max(tags[0], ends[-1].last);
        }
        if (has_next) tags[ITEMS - 1] = min(tags[ITEMS - 1], ends[1].first);
        if (turns == 1) break;
    }
    if (has_tags) store_stretch(tile, tags);
    if (tile->dropped_bits) {
        space->in_turn.tie_marks[thread_id()] =
            has_tags ? mark_ties(tile, tags, thread_id() ? before : ~tags[0]) : 0;
    }
}
