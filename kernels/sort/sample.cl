/* Finds a bucket's elements by their positions in it, and samples them. */
#pragma once
#include "sort/staged.cl"
#include "sort/strips.cl"

/* A bucket's strips in up to TILE equal batches, and how many elements come before each batch. */
typedef struct {
    global const ushort *table;
    strip_list strips;
    uint source_tile;
    uint batch, batches;
    local index_t *before;
} strip_index;

/* Returns the bucket's length, and where it starts once it is sorted. */
INLINE sort_segment index_strips(strip_index index, local group_space *space) {
    index_t starts = 0;
    NO_UNROLL
    for (uint batch = thread_id(); batch < index.batches; batch += THREADS) {
        index_t length = 0;
#pragma unroll 4
        for (uint i = 0; i < index.batch; i++) {
            const strip found = strip_at(index.table, index.strips, batch * index.batch + i);
            starts += found.start;
            length += found.end - found.start;
        }
        index.before[batch] = length;
    }
    const index_t start = index.strips.base + group_prefix_index(space, starts).total;
    local_barrier();

    const uint each = ceil_div(index.batches, THREADS);
    const uint first = min(thread_id() * each, index.batches),
               end = min(first + each, index.batches);
    index_t sum = 0;
    NO_UNROLL
    for (uint batch = first; batch < end; batch++) sum += index.before[batch];
    const group_index_sum sums = group_prefix_index(space, sum);
    sum = sums.before;
    NO_UNROLL
    for (uint batch = first; batch < end; batch++) {
        const index_t length = index.before[batch];
        index.before[batch] = sum;
        sum += length;
    }
    local_barrier();
    const sort_segment bucket = {start, sums.total};
    return bucket;
}

typedef struct {
    uint tile, skip; /* the strip that holds an element, and how far into it */
    index_t source;
} location;

INLINE location locate(strip_index index, index_t position) {
    location found = {0, 0, index.strips.base + position};
    if (index.strips.tiles == 0) return found;

    uint batch = 0;
    NO_UNROLL
    for (uint step = 1U << highest_bit(index.batches); step; step /= 2) {
        if (batch + step < index.batches && index.before[batch + step] <= position) batch += step;
    }
    position -= index.before[batch];
    found.tile = batch * index.batch;
    strip holder = strip_at(index.table, index.strips, found.tile);
    NO_UNROLL
    while (position >= holder.end - holder.start) {
        position -= holder.end - holder.start;
        holder = strip_at(index.table, index.strips, ++found.tile);
    }
    found.skip = (uint)position;
    found.source =
        index.strips.base + (index_t)found.tile * index.source_tile + holder.start + found.skip;
    return found;
}

/* One of `shares` nearly equal parts of a length. */
INLINE sort_segment share_of(index_t length, uint share, uint shares) {
    const index_t shorter = length / shares, longer_ones = length % shares;
    const sort_segment part = {share * shorter + min((index_t)share, longer_ones),
                               shorter + (share < longer_ones)};
    return part;
}

/* MurmurHash3's finaliser. */
INLINE uint scramble(uint bits) {
    bits = (bits ^ bits >> 16) * 0x85EBCA6B;
    bits = (bits ^ bits >> 13) * 0xC2B2AE35;
    return bits ^ bits >> 16;
}

/* A part of a bucket is cut into strata, and each is sampled at random. With one sample from each,
 * runs of equal keys would be counted almost exactly, and what unevenness they bring would pass for
 * chance. The seed changes with every call, so no input can count on where the samples fall. */
#define SAMPLES_PER_STRATUM 32

INLINE void take_sample(held_elements *held, strip_index index, global const element_t *keys,
                        sort_segment part, uint samples, uint seed) {
    if (!warp_holds_any(samples)) return;
    index_t sources[ITEMS];
    FOR_ITEMS (i) {
        const uint sample = min(first_held() + i * WARP_SIZE, samples - 1);
        const uint first = sample & -SAMPLES_PER_STRATUM, random = scramble(seed + sample);
        const uint shares = min(samples - first, (uint)SAMPLES_PER_STRATUM);
        const sort_segment share = share_of(part.length, first + mul_hi(random, shares), samples);
        /* The product's low half is still random, and picks within the share. */
        const index_t offset = share.start + mul_hi(random * shares, (uint)share.length);
        sources[i] = locate(index, part.start + offset).source;
    }
    FOR_ITEMS (i) held->keys[i] = keys[sources[i]];
}
