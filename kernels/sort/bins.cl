/* Sorts a segment of up to a tile in local memory, in one step however wide its keys are.
 *
 * The keys are dealt, in any order, into more bins than there are keys, spread evenly from the
 * least key to the greatest. Each then finds its place among the few that share its bin.
 *
 *   BIN_BITS  there are 2^BIN_BITS bins: at least a tile, and at least 8 for each work-item */
#pragma once
#include "sort/tile.cl"

#define BINS (1 << BIN_BITS)
#define BIN_VECTORS (BINS / 8 / THREADS) /* for each work-item */

#if BINS < TILE || BIN_VECTORS < 1 || TILE > 0xFFFF
#error "BIN_BITS does not suit the tile"
#endif

/* With this many keys in a bin, passes are the faster way. A power of two. */
#define CROWD 64

typedef struct {
    /* Counts, and then starts. They are 16 bits, counted two to a word. */
    union {
        uint4 vectors[BINS / 8];
        uint pairs[BINS / 2];
        ushort starts[BINS + 1];
    } bins;
    ordinal_t tags[TILE];
    ordinal_t least[WARPS], greatest[WARPS];
    group_space group;
} bin_space;

typedef struct {
    ordinal_t least;
    uint shift;
} binning;

INLINE ordinal_t warp_max_ordinal(local warp_space *space, ordinal_t ordinal) {
#if KEY_BYTES == 8
    const uint high = warp_max(space, ordinal >> 32);
    return upsample(high, warp_max(space, ordinal >> 32 == high ? (uint)ordinal : 0));
#else
    return warp_max(space, ordinal);
#endif
}

/* Copies the segment to local memory, and keeps this work-item's ordinals. */
INLINE void stage_segment(local tile_elements *staged, ordinal_t *ordinals, sort_array from,
                          uint count, key_order order) {
    element_t keys[ITEMS];
    value_t values[ITEMS];
    FOR_ROWS(row, ITEMS) {
        /* Past the end, the last element stands in: it widens no range. */
        const uint at = min(row * THREADS + thread_id(), count - 1);
        keys[row] = from.keys[at];
        if (HAS_VALUES) values[row] = from.values[at];
    }
    FOR_ROWS(row, ITEMS) {
        staged->keys[row * THREADS + thread_id()] = keys[row];
        if (HAS_VALUES) staged->values[row * THREADS + thread_id()] = values[row];
        ordinals[row] = ordinal_of_element(keys[row], order);
    }
}

/* Empties the bins, and spreads them over the range of the ordinals. */
INLINE binning spread_bins(local bin_space *space, const ordinal_t *ordinals) {
    UNROLL
    for (uint i = 0; i < BIN_VECTORS; i++) space->bins.vectors[i * THREADS + thread_id()] = 0;

    ordinal_t least = ordinals[0], greatest = ordinals[0];
    FOR_ROWS(row, ITEMS) {
        least = min(least, ordinals[row]);
        greatest = max(greatest, ordinals[row]);
    }
    least = ~warp_max_ordinal(&space->group.warp, ~least);
    greatest = warp_max_ordinal(&space->group.warp, greatest);
    if (lane_id() == 0) {
        space->least[warp_id()] = least;
        space->greatest[warp_id()] = greatest;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    UNROLL
    for (uint first = 0; first < WARPS; first += WARP_SIZE) {
        least = min(least, space->least[(first + lane_id()) % WARPS]);
        greatest = max(greatest, space->greatest[(first + lane_id()) % WARPS]);
    }
    least = ~warp_max_ordinal(&space->group.warp, ~least);
    greatest = warp_max_ordinal(&space->group.warp, greatest);
    const int range_bits = 8 * sizeof(ordinal_t) - (int)clz(greatest - least);
    const binning spread = {least, max(range_bits - BIN_BITS, 0)};
    return spread;
}

INLINE uint bin_of(ordinal_t ordinal, binning spread) {
    return (uint)((ordinal - spread.least) >> spread.shift);
}

/* Orders the keys of one bin, ties by origin. The bits shifted out are the same all over the bin.
 */
INLINE ordinal_t tag_of(ordinal_t ordinal, binning spread, uint origin) {
    return (ordinal - spread.least) << BIN_BITS | origin;
}

/* Counts a key into its bin, and returns how many came before it. */
INLINE uint join_bin(local bin_space *space, uint bin) {
    const uint shift = bin % 2 * 16;
    return atomic_add(&space->bins.pairs[bin / 2], 1U << shift) >> shift & 0xFFFF;
}

/* Multiplying a pair of counts by this leaves their sum in the high half. */
#define PAIR_SUM 0x10001U

INLINE uint starts_of_pair(uint pair, uint *start) {
    const uint starts = *start * PAIR_SUM + (pair << 16);
    *start += pair * PAIR_SUM >> 16;
    return starts;
}

/* Turns the bins' counts into their starts. False if a bin is crowded. */
INLINE bool sum_bins(local bin_space *space) {
    local uint4 *own = space->bins.vectors + thread_id() * BIN_VECTORS;
    uint4 counts[BIN_VECTORS];
    uint sums = 0, bits = 0;
    UNROLL
    for (uint i = 0; i < BIN_VECTORS; i++) {
        counts[i] = own[i];
        sums += counts[i].x + counts[i].y + counts[i].z + counts[i].w;
        bits |= counts[i].x | counts[i].y | counts[i].z | counts[i].w;
    }
    /* Crowds are summed along, above the counts. */
    const uint crowded = (bits & ~((CROWD - 1) * PAIR_SUM)) != 0;
    const group_sum sum = group_prefix_sum(&space->group, sums * PAIR_SUM >> 16 | crowded << 16);

    uint start = sum.before & 0xFFFF;
    UNROLL
    for (uint i = 0; i < BIN_VECTORS; i++) {
        uint4 starts;
        starts.x = starts_of_pair(counts[i].x, &start);
        starts.y = starts_of_pair(counts[i].y, &start);
        starts.z = starts_of_pair(counts[i].z, &start);
        starts.w = starts_of_pair(counts[i].w, &start);
        own[i] = starts;
    }
    if (thread_id() == THREADS - 1) space->bins.starts[BINS] = (ushort)start;
    local_barrier();
    return sum.total >> 16 == 0;
}

/* Takes the keys in the order of their bins, so that a warp's stores lie side by side. */
INLINE void store_by_rank(local const bin_space *space, local const tile_elements *staged,
                          binning spread, sort_array to, uint count, key_order order) {
    for (uint at = thread_id(); at < count; at += THREADS) {
        const ordinal_t tag = space->tags[at];
        const uint origin = (uint)tag % BINS;
        const element_t key = staged->keys[origin];
        const uint bin = bin_of(ordinal_of_element(key, order), spread);
        const uint start = space->bins.starts[bin], end = space->bins.starts[bin + 1];

        uint rank = start;
#pragma unroll 1
        for (uint other = start; other < end; other++) rank += space->tags[other] < tag;
        to.keys[rank] = key;
        if (HAS_VALUES) to.values[rank] = staged->values[origin];
    }
}

/* Sorts 1 to TILE elements; `to` may be `from`. False, with nothing written, if they crowd a bin.
 */
INLINE bool sort_in_bins(local bin_space *space, local tile_elements *staged, sort_array from,
                         sort_array to, uint count, key_order order) {
    ordinal_t ordinals[ITEMS];
    stage_segment(staged, ordinals, from, count, order);
    const binning spread = spread_bins(space, ordinals);

    uint arrivals[ITEMS];
    FOR_ROWS(row, ITEMS) {
        if (row * THREADS + thread_id() >= count) continue;
        arrivals[row] = join_bin(space, bin_of(ordinals[row], spread));
    }
    local_barrier();
    const bool roomy = sum_bins(space);

    FOR_ROWS(row, ITEMS) {
        const uint origin = row * THREADS + thread_id();
        if (origin >= count) continue;
        const uint at = space->bins.starts[bin_of(ordinals[row], spread)] + arrivals[row];
        space->tags[at] = tag_of(ordinals[row], spread, origin);
    }
    local_barrier();
    store_by_rank(space, staged, spread, to, roomy ? count : 0, order);
    local_barrier();
    return roomy;
}
