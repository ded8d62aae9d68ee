/* A stable pass on one digit, for one tile: load, count, lay out, place, store. Between counting
 * and storing, the caller finds out where each digit's keys go.
 *
 *   ITEMS  the elements that a work-item holds; a tile is THREADS * ITEMS */
#pragma once
#include "sort/control.cl"
#include "sort/rank.cl"

#ifndef ITEMS
#error "ITEMS must be defined"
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
    rank_space rank;
    index_t shifts[RADIX]; /* from a place in the tile to its place in the target */
} tile_space;

typedef struct {
    sort_array from; /* at this work-item's first element */
    int left;        /* the tile's elements from there on */
    uint rows;
    element_t keys[ITEMS];
} tile;

/* Padding sorts after everything. */
INLINE void load_tile(tile *own, sort_array from, uint count, uint rows, key_order order) {
    const uint first = first_in_rows(rows);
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
    begin_count(&space->rank);
    FOR_ROWS(row, own->rows) count_digit(&space->rank, digit_of(own->keys[row], reader));
    return end_count(&space->rank);
}

INLINE digit_reader disguised(digit_reader reader) {
    reader.shift = warp_disguise(reader.shift);
    if (KEY_IS_FLOAT) {
        reader.order.mask += warp_disguise(0);
        reader.order.infinity += warp_disguise(0);
    }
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
        const uint place = claim_place(&space->rank, digit_of(own->keys[row], reader));
        sorted->keys[place] = own->keys[row];
        if (HAS_VALUES) sorted->values[place] = values[row];
        fetch_value(own, values, row + VALUE_LEAD);
    }
}

/* Writes the sorted tile out: this work-item's digit moves by `shift`. Padding falls past `end`. */
INLINE void store_tile(local tile_space *space, local const tile_elements *sorted, uint rows,
                       digit_reader reader, index_t shift, sort_array to, index_t end) {
    element_t keys[ITEMS];
    if (speaks_for_digit()) space->shifts[thread_id()] = shift;
    local_barrier();
    FOR_ROWS(row, rows) keys[row] = (sorted->keys + thread_id())[row * THREADS];
    FOR_ROWS(row, rows) {
        const index_t target =
            space->shifts[digit_of(keys[row], reader)] + thread_id() + row * THREADS;
        if (target < end) {
            to.keys[target] = keys[row];
            if (HAS_VALUES) to.values[target] = (sorted->values + thread_id())[row * THREADS];
        }
    }
}

INLINE uint pass_tile(local tile_space *space, local tile_elements *sorted, sort_array from,
                      uint length, uint rows, digit_reader reader, sort_array to, index_t target,
                      index_t end) {
    tile own;
    load_tile(&own, from, length, rows, reader.order);
    const uint count = count_tile(space, &own, reader);
    const uint start = lay_out_digits(&space->rank, count);
    place_tile(space, sorted, &own, reader);
    store_tile(space, sorted, rows, reader, target - start, to, end);
    return count;
}

/* Passes [first, stop) of `from` tile by tile. This work-item's digit goes to `target` and onwards.
 * A GPU gets code of their own for whole tiles, with no test before each row. */
INLINE void pass_stretch(local tile_space *space, local tile_elements *sorted, sort_array from,
                         index_t first, index_t stop, digit_reader reader, sort_array to,
                         index_t target, index_t end) {
    for (; !ON_CPU && first + TILE <= stop; first += TILE) {
        target +=
            pass_tile(space, sorted, array_from(from, first), TILE, ITEMS, reader, to, target, end);
    }
    for (; first < stop; first += TILE) {
        const uint length = (uint)min(stop - first, (index_t)TILE);
        target += pass_tile(space, sorted, array_from(from, first), length,
                            ceil_div(length, THREADS), reader, to, target, end);
    }
}
