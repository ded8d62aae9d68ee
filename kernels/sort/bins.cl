/* Sorts a staged segment in one step, however wide its keys are, if they are spread fairly evenly.
 *
 * Each key's tag starts with its position between the least key and the greatest. The tags are
 * dealt, in any order, into about as many bins as there are keys. That leaves each within a few
 * places of its own, and a few rounds of swaps between neighbours bring it there. */
#pragma once
#include "sort/staged.cl"

/* Vectors of four bins for each work-item. An odd number keeps lanes out of each other's banks. */
#define BIN_VECTORS (ITEMS / 6 | 1)
#define BINS (4 * BIN_VECTORS * THREADS)

/* The most keys in a bin for which this way beats passes, with exact and with rounded tags. */
#define EXACT_CROWD 64
#define ROUNDED_CROWD 40

typedef struct {
    uint first, last;
} stretch_ends;

typedef struct {
    union {
        uint4 bin_vectors[BINS / 4];
        uint bins[BINS + WARP_SIZE]; /* past the end, each lane counts in a bin of its own */
        uint2 tag_pairs[TILE / 2];
        uint tags[TILE];
        stretch_ends ends[2][THREADS];
    } in_turn;
    ordinal_t least[WARPS], greatest[WARPS];
    uint fullest;
    group_space group;
} bin_space;

INLINE ordinal_t warp_max_ordinal(local warp_space *space, ordinal_t ordinal) {
#if KEY_BYTES == 8
    const uint high = warp_max(space, ordinal >> 32);
    return upsample(high, warp_max(space, ordinal >> 32 == high ? (uint)ordinal : 0));
#else
    return warp_max(space, ordinal);
#endif
}

INLINE void empty_bins(local bin_space *space) {
    UNROLL
    for (uint i = 0; i < BIN_VECTORS; i++) {
        (space->in_turn.bin_vectors + thread_id())[i * THREADS] = 0;
    }
    if (thread_id() < WARP_SIZE) space->in_turn.bins[BINS + thread_id()] = 0;
    if (thread_id() == 0) space->fullest = 0;
}

/* Its barrier is also the one between reading the segment and writing it in place. */
INLINE key_range find_range(local bin_space *space, const ordinal_t *ordinals) {
    ordinal_t least = ordinals[0], greatest = ordinals[0];
    FOR_ITEMS(i) {
        least = min(least, ordinals[i]);
        greatest = max(greatest, ordinals[i]);
    }
    least = ~warp_max_ordinal(&space->group.warp, ~least);
    greatest = warp_max_ordinal(&space->group.warp, greatest);
    if (lane_id() == 0) {
        space->least[warp_id()] = least;
        space->greatest[warp_id()] = greatest;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    UNROLL
    for (uint warp = 0; warp < WARPS; warp++) {
        least = min(least, space->least[warp]);
        greatest = max(greatest, space->greatest[warp]);
    }
    const key_range range = {least, (uint)clz((greatest - least) | 1)};
    return range;
}

/* Whether tags have room for every bit in which keys differ. */
INLINE bool tags_are_exact(key_range range) {
    return range_bits(range) <= 32 - ORIGIN_BITS;
}

/* A tag without its origin. */
INLINE uint position_of(ordinal_t ordinal, key_range range) {
    return (uint)(scale_to_range(ordinal, range) >> (8 * sizeof(ordinal_t) - 32)) & ~ORIGIN_MASK;
}

/* Vectors are put together in functions, or Oclgrind would report their stores as uninitialised. */
INLINE uint4 starts_of_four(uint start, uint4 counts) {
    const uint second = start + counts.x, third = second + counts.y;
    return (uint4)(start, second, third, third + counts.z);
}

INLINE uint2 pair_of(uint first, uint second) {
    return (uint2)(first, second);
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
    fullest = warp_max(&space->group.warp, fullest);
    if (lane_id() == 0) atomic_max(&space->fullest, fullest);

    uint start = group_prefix_sum(&space->group, sum).before;
    UNROLL
    for (uint i = 0; i < BIN_VECTORS; i++) {
        const uint4 starts = starts_of_four(start, counts[i]);
        own[i] = starts;
        start = starts.w + counts[i].w;
    }
    local_barrier();
    return space->fullest;
}

/* Leaves the tags in the order of their bins, and padding, which sorts last, after them. Returns
 * the most in a bin. */
INLINE uint deal_tags(local bin_space *space, const ordinal_t *ordinals, uint count,
                      key_range range) {
    local uint *bins = space->in_turn.bins;
    uint positions[ITEMS], places[ITEMS];
    int left = elements_left(count);
    FOR_ITEMS(i) {
        positions[i] = position_of(ordinals[i], range);
        const uint bin = mul_hi(positions[i], (uint)BINS);
        places[i] = atomic_inc(&bins[i * THREADS < left ? bin : BINS + lane_id()]);
    }
    local_barrier();
    const uint fullest = sum_bins(space);
    const uint bin_count = warp_disguise(BINS);
    FOR_ITEMS(i) places[i] += bins[mul_hi(positions[i], bin_count)];
    local_barrier();

    left = elements_left(count);
    FOR_ITEMS(i) {
        const uint tag = positions[i] + (count - left) + i * THREADS;
        if (i * THREADS < left) space->in_turn.tags[places[i]] = tag;
    }
#pragma unroll 1
    for (uint at = count + thread_id(); at < TILE; at += THREADS)
        space->in_turn.tags[at] = ~ORIGIN_MASK | at;
    local_barrier();
    return fullest;
}

INLINE void order_pair(uint *tags, int first) {
    const uint least = min(tags[first], tags[first + 1]);
    tags[first + 1] = max(tags[first], tags[first + 1]);
    tags[first] = least;
}

/* Odd-even transposition, on a stretch of tags in each work-item's registers. n rounds sort any bin
 * of n keys; a turn of the loop is two. */
INLINE void settle_tags(local bin_space *space, uint rounds) {
    local uint2 *stretch = space->in_turn.tag_pairs + thread_id() * (ITEMS / 2);
    uint tags[ITEMS];
    UNROLL
    for (int i = 0; i < ITEMS / 2; i++) {
        const uint2 pair = stretch[i];
        tags[2 * i] = pair.x;
        tags[2 * i + 1] = pair.y;
    }
    local_barrier();

#pragma unroll 1
    for (uint turn = 0; 2 * turn < rounds; turn++) {
        FOR_ITEMS(i) if (i % 2 == 0) order_pair(tags, i);
        local stretch_ends *ends = space->in_turn.ends[turn % 2] + thread_id();
        ends->first = tags[0];
        ends->last = tags[ITEMS - 1];
        FOR_ITEMS(i) if (i % 2 == 1 && i + 1 < ITEMS) order_pair(tags, i);
        local_barrier();
        if (thread_id() > 0) tags[0] = max(tags[0], ends[-1].last);
        if (thread_id() < THREADS - 1) tags[ITEMS - 1] = min(tags[ITEMS - 1], ends[1].first);
    }
    local_barrier();

    UNROLL
    for (int i = 0; i < ITEMS / 2; i++) stretch[i] = pair_of(tags[2 * i], tags[2 * i + 1]);
    local_barrier();
}

/* Rounded tags that share a position are in the order of their origins. Each finds its place among
 * them by its whole key. */
INLINE void store_breaking_ties(local const staged_segment *staged, local const uint *tags,
                                sort_array to, uint count, key_order order) {
#pragma unroll 2
    for (uint at = thread_id(); at < count; at += THREADS) {
        const uint tag = tags[at];
        const uint before = tags[max(at, 1U) - 1], after = tags[min(at + 1, count - 1)];
        uint place = at;
        if (min(before ^ tag, after ^ tag) <= ORIGIN_MASK) {
            const ordinal_t ordinal = ordinal_of_tag(staged, tag, order);
            for (uint other = at; other > 0 && (tags[other - 1] ^ tag) <= ORIGIN_MASK; other--) {
                place -= ordinal_of_tag(staged, tags[other - 1], order) > ordinal;
            }
            for (uint other = at + 1; other < count && (tags[other] ^ tag) <= ORIGIN_MASK;
                 other++) {
                place += ordinal_of_tag(staged, tags[other], order) < ordinal;
            }
        }
        to.keys[place] = staged->keys[tag & ORIGIN_MASK];
        if (HAS_VALUES) to.values[place] = staged->values[tag & ORIGIN_MASK];
    }
}
