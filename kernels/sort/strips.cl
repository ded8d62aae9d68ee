/* Gathers a tile from a bucket's strips.
 *
 * A level writes each tile back in one piece, sorted by digit, and leaves it to the next reader to
 * bring a bucket together. So it needs no count beforehand, and all its stores are whole sectors.
 *
 *   STRIPS_EACH  that a work-item maps at once
 *   FINDS_START  1 if map_strips is also to find where the bucket starts once it is sorted */
#pragma once
#include "common/group.cl"
#include "common/prefetch.cl"
#include "sort/held.cl"

typedef struct {
    uint start, end; /* within its tile */
} strip;

/* Empty past the last tile. */
INLINE strip strip_at(global const ushort *table, strip_list strips, uint tile) {
    strip found = {0, 0};
    if (tile < strips.tiles) {
        found.start = table[strips.entry + tile];
        found.end = table[strips.entry + strips.stride + tile];
    }
    return found;
}

/* Some elements that lie together. */
typedef struct {
    index_t base;
    strip within;
} piece;

INLINE piece strip_piece(global const ushort *table, strip_list strips, uint source_tile,
                         uint tile) {
    const piece found = {strips.base + (index_t)tile * source_tile, strip_at(table, strips, tile)};
    return found;
}

/* A group has too few loads in flight to hide the memory's latency, so it asks the cache for what a
 * later group will read. */
INLINE void prefetch_piece(sort_array from, piece wanted) {
    const uint count = wanted.within.end - wanted.within.start;
    from = array_from(from, wanted.base + wanted.within.start);
    prefetch_alone((global const uchar *)from.keys, count * sizeof *from.keys);
    if (HAS_VALUES) prefetch_alone((global const uchar *)from.values, count * sizeof *from.values);
}

#if WIDE
typedef long shift_t;
#else
typedef int shift_t;
#endif

/* Where each element of the tile comes from. */
typedef struct {
    uint marks[TILE / 32]; /* a bit for each position at which a strip starts */
    shift_t shifts[TILE];  /* to the source from there on; also set at every 32nd position */
} strip_map;

/* `first` and `end` are in the bucket, and `source` is where `first` lies. */
INLINE void mark_strip(local strip_map *map, index_t skip, index_t first, index_t end,
                       index_t source) {
    const uint from = (uint)min(EXCESS(first, skip), (index_t)TILE);
    const uint to = (uint)min(EXCESS(end, skip), (index_t)TILE);
    if (from >= to) return;
    const shift_t shift = source + skip - first;
    atomic_or(&map->marks[from / 32], 1U << from % 32);
    map->shifts[from] = shift;
    uint at = (from | 31) + 1;
    NO_UNROLL
    for (; at + 7 * 32 < to; at += 8 * 32) {
        local shift_t *shifts = map->shifts + at;
        UNROLL
        for (uint i = 0; i < 8; i++) shifts[32 * i] = shift;
    }
    NO_UNROLL
    for (; at < to; at += 32) map->shifts[at] = shift;
}

/* Positions past the bucket's end load from the start of the array, which spares a branch. */
INLINE void mark_padding(local strip_map *map, index_t skip, index_t length) {
    const uint count = (uint)min(EXCESS(length, skip), (index_t)TILE);
    NO_UNROLL
    for (uint word = count / 32 + thread_id(); word < TILE / 32; word += THREADS) {
        const uint at = max(32 * word, count);
        atomic_or(&map->marks[word], 1U << at % 32);
        map->shifts[at] = -(shift_t)at;
    }
}

/* Maps the tile that starts `skip` elements into a bucket, and returns the bucket's extent. */
INLINE sort_segment map_strips(local strip_map *map, local group_space *lengths,
                               local group_space *starts, global const ushort *table,
                               strip_list strips, uint source_tile, index_t skip) {
    UNROLL
    for (uint i = 0; i < TILE / 32; i += THREADS) {
        if (i + thread_id() < TILE / 32) map->marks[i + thread_id()] = 0;
    }
    sort_segment bucket = {strips.base, 0};
    uint batch = 0;
    NO_UNROLL
    for (;;) {
        const uint tile = batch + STRIPS_EACH * thread_id();
        strip own[STRIPS_EACH], sum = {0, 0};
        UNROLL
        for (uint i = 0; i < STRIPS_EACH; i++) own[i] = strip_at(table, strips, tile + i);
        UNROLL
        for (uint i = 0; i < STRIPS_EACH; i++) {
            sum.start += own[i].start;
            sum.end += own[i].end;
        }
        const group_sum length = group_prefix_sum(lengths, sum.end - sum.start);
        index_t first = bucket.length + length.before;
        UNROLL
        for (uint i = 0; i < STRIPS_EACH; i++) {
            const index_t end = first + own[i].end - own[i].start;
            mark_strip(map, skip, first, end,
                       strips.base + (index_t)(tile + i) * source_tile + own[i].start);
            first = end;
        }
        bucket.length += length.total;
        batch += STRIPS_EACH * THREADS;
        if (batch >= strips.tiles) mark_padding(map, skip, bucket.length);
        /* What lies before a strip in its tile belongs before the bucket. */
        if (FINDS_START) {
            bucket.start += group_prefix_sum(starts, sum.start).total;
        } else {
            local_barrier();
        }
        if (batch >= strips.tiles) return bucket;
    }
}

/* NVIDIA's compiler would work this out from clz, which it works out from this. */
INLINE uint highest_bit(uint bits) {
#ifdef WARP_PTX
    __asm__("bfind.u32 %0, %0;" : "+r"(bits));
    return bits;
#else
    return 31 - clz(bits);
#endif
}

INLINE void load_strips(held_elements *held, local const strip_map *map, sort_array from,
                        uint count) {
    from = settled_from(from, first_held());
    FOR_ITEMS (i) {
        const uint near = first_held() + i * WARP_SIZE % 32, word = near / 32 + i * WARP_SIZE / 32;
        const uint marks = (map->marks[word] | 1) & ((2U << near % 32) - 1);
        const shift_t shift = (map->shifts + word * 32)[highest_bit(marks)];
        const sort_array shifted = {from.keys + shift, from.values + shift};
        hold(held, i, settled_from(shifted, 0), i * WARP_SIZE);
        /* Padding may come from scratch that was never written, which Oclgrind would report. */
        if (ON_CPU && i * WARP_SIZE >= elements_left(count)) {
            held->keys[i] = 0;
            held->values[HAS_VALUES ? i : 0] = 0;
        }
    }
}
