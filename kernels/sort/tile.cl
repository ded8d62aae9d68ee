/* A stable pass on one digit, for one tile: load, count, lay out, place, store. Between counting
 * and storing, the caller finds out where each digit's keys go. Work-item d speaks for digit d.
 *
 *   ITEMS  the elements that a work-item holds; a tile is THREADS * ITEMS */
#pragma once
#include "common/group.cl"
#include "sort/control.cl"

#if !defined(ITEMS) || THREADS < RADIX
#error "ITEMS must be defined, and THREADS at least 256"
#endif

#define TILE (THREADS * ITEMS)

/* A short tile has fewer rows. A GPU needs constant indices to keep the rows in registers. */
#if ON_CPU
#define FOR_ROWS(row, rows)                                                                        \
    UNROLL                                                                                         \
    for (uint row = 0; row < (rows); row++)
#else
#define FOR_ROWS(row, rows)                                                                        \
    UNROLL                                                                                         \
    for (uint row = 0; row < ITEMS; row++)                                                         \
        if (row < (rows))
#endif

typedef struct {
    element_t keys[TILE];
    value_t values[HAS_VALUES ? TILE : 1];
} tile_elements;

typedef struct {
    uint counters[WARPS][RADIX];
    index_t shifts[RADIX]; /* from a place in the tile to its place in the target */
    group_space group;
} tile_space;

typedef struct {
    sort_array from; /* at this work-item's first element */
    int left;        /* the tile's elements from there on */
    uint rows;
    element_t keys[ITEMS];
} tile;

INLINE bool speaks_for_digit(void) {
    return THREADS == RADIX || thread_id() < RADIX;
}

/* Each warp takes a stretch of the tile, a row of lanes at a time, so that the order of warps, rows
 * and lanes is the order of the elements. Padding sorts after everything. */
INLINE void load_tile(tile *own, sort_array from, uint count, uint rows, key_order order) {
    const uint first = warp_id() * WARP_SIZE * rows + lane_id();
    own->from = array_from(from, first);
    own->left = (int)count - (int)first;
    own->rows = rows;
    if (count == TILE) {
        FOR_ROWS(row, ITEMS) own->keys[row] = own->from.keys[row * WARP_SIZE];
    } else {
        FOR_ROWS(row, rows) {
            const int at = row * WARP_SIZE;
            own->keys[row] = at < own->left ? own->from.keys[at] : last_element(order);
        }
    }
}

/* How many keys of the tile have this work-item's digit. */
INLINE uint count_tile(local tile_space *space, const tile *own, digit_reader reader) {
    local uint *counters = space->counters[warp_id()];
    UNROLL
    for (uint i = 0; i < RADIX / WARP_SIZE; i++) counters[i * WARP_SIZE + lane_id()] = 0;
    warp_sync();
    FOR_ROWS(row, own->rows) atomic_inc(&counters[digit_of(own->keys[row], reader)]);
    local_barrier();

    uint count = 0;
    if (speaks_for_digit()) {
        UNROLL
        for (uint warp = 0; warp < WARPS; warp++) count += space->counters[warp][thread_id()];
    }
    return count;
}

/* Turns each warp's counts into places in the sorted tile. Returns where this digit starts. */
INLINE uint lay_out_tile(local tile_space *space, uint count) {
    const uint start = group_prefix_sum(&space->group, count).before;
    if (speaks_for_digit()) {
        uint place = start;
        UNROLL
        for (uint warp = 0; warp < WARPS; warp++) {
            const uint in_warp = space->counters[warp][thread_id()];
            space->counters[warp][thread_id()] = place;
            place += in_warp;
        }
    }
    local_barrier();
    return start;
}

/* The next places of a digit go to the lanes that hold it, in their order. */
INLINE uint claim_place(local tile_space *space, uint digit) {
    local uint *counter = &space->counters[warp_id()][digit];
    const lanes_t peers = warp_match(&space->group.warp, digit);
    const uint place = *counter + (uint)popcount(peers & lanes_below());
    warp_sync();
    if (peers >> lane_id() == 1) *counter = place + 1;
    warp_sync();
    return place;
}

INLINE digit_reader disguised(digit_reader reader) {
    reader.shift = warp_disguise(reader.shift);
    if (KEY_IS_FLOAT) reader.order.mask += warp_disguise(0);
    return reader;
}

/* Values are fetched this many rows before their turn, into the registers that keys set free. */
#define VALUE_LEAD 6

INLINE void fetch_value(const tile *own, value_t *values, uint row) {
    const int at = row * WARP_SIZE;
    if (HAS_VALUES && row < ITEMS) values[row] = at < own->left ? own->from.values[at] : (value_t)0;
}

/* Sorts the tile into local memory. */
INLINE void place_tile(local tile_space *space, local tile_elements *sorted, const tile *own,
                       digit_reader reader) {
    value_t values[ITEMS];
    UNROLL
    for (uint row = 0; row < VALUE_LEAD; row++) fetch_value(own, values, row);
    reader = disguised(reader);
    FOR_ROWS(row, own->rows) {
        const uint place = claim_place(space, digit_of(own->keys[row], reader));
        sorted->keys[place] = own->keys[row];
        if (HAS_VALUES) sorted->values[place] = values[row];
        fetch_value(own, values, row + VALUE_LEAD);
    }
}

/* Writes the sorted tile out: this work-item's digit moves by `shift`. Padding falls past `end`. */
INLINE void store_tile(local tile_space *space, local const tile_elements *sorted, uint rows,
                       digit_reader reader, index_t shift, sort_array to, index_t end) {
    if (speaks_for_digit()) space->shifts[thread_id()] = shift;
    local_barrier();
    FOR_ROWS(row, rows) {
        const uint place = row * THREADS + thread_id();
        const element_t key = sorted->keys[place];
        const index_t target = space->shifts[digit_of(key, reader)] + place;
        if (target < end) {
            to.keys[target] = key;
            if (HAS_VALUES) to.values[target] = sorted->values[place];
        }
    }
}

/* Passes a stretch of `from` tile by tile. This work-item's digit goes to `target` and onwards. */
INLINE void pass_stretch(local tile_space *space, local tile_elements *sorted, sort_array from,
                         segment stretch, digit_reader reader, sort_array to, index_t target,
                         index_t end) {
    for (index_t first = stretch.start; first < stretch.end; first += TILE) {
        const uint length = (uint)min(stretch.end - first, (index_t)TILE);
        tile own;
        load_tile(&own, array_from(from, first), length, ceil_div(length, THREADS), reader.order);
        const uint count = count_tile(space, &own, reader);
        const uint start = lay_out_tile(space, count);
        place_tile(space, sorted, &own, reader);
        store_tile(space, sorted, own.rows, reader, target - start, to, end);
        target += count;
    }
}
