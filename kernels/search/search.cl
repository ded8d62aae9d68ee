/* Binary searches, ITEMS side by side for each work-item. */
#include "common/flat.cl"
#include "search/sorted.cl"

/* How many keys come before each target. All take the same number of steps, whatever the keys hold,
 * so their loads overlap and none leaves the range. */
INLINE void count_before(sorted_keys keys, key_order order, const ordinal_t *targets, bool ties_too,
                         uint count, index_t *places) {
#pragma unroll
    for (uint i = 0; i < count; i++) places[i] = 0;
    for (index_t left = keys.length; left; left /= 2) {
        const index_t step = left - left / 2;
#pragma unroll
        for (uint i = 0; i < count; i++) {
            const ordinal_t key = ordinal_at(keys, places[i] + step - 1, order);
            const bool before = (key < targets[i]) | (ties_too & (key == targets[i]));
            places[i] += before ? step : 0;
        }
    }
}

KERNEL void find_bounds(SORTED_PARAMETERS(sorted), key_order order, SPAN(const uchar, needles),
                        key_order needle_order, LENGTH_PARAMETERS, INDICES(places), uint ties_too) {
    const sorted_keys keys = SORTED(sorted, order);
    const flat_tile tile = own_tile(LENGTH);

    FOR_EACH_BATCH(batch, tile) {
        ordinal_t targets[ITEMS];
        index_t places[ITEMS];
        UNROLL
        for (uint i = 0, at = batch; i < ITEMS; i++, at += THREADS) {
            const ulong needle = needles_first + tile.first + min(at, tile.length - 1);
            targets[i] = ordinal_of(key_at(needles_base, needle, needle_order), order);
        }
        count_before(keys, order, targets, ties_too, ITEMS, places);
        UNROLL
        for (uint i = 0, at = batch; i < ITEMS; i++, at += THREADS) {
            if (at < tile.length) store_index(INDEX_SPAN(places), tile.first + at, places[i]);
        }
    }
}

/* An offset parts the keys below some number from those that reach it. */
typedef struct {
    ulong cells, greatest_key;
    bool descending;
} cell_grid;

INLINE ulong number_at(cell_grid grid, ulong offset) {
    return grid.descending ? grid.cells - offset : offset;
}

INLINE ordinal_t target_at(cell_grid grid, ulong offset, key_order order) {
    return (ordinal_t)(min(number_at(grid, offset), grid.greatest_key) ^ order.flip);
}

/* A search for each offset costs the same however the keys fall into cells. A tile first finds the
 * keys between its own ends, which leaves little to search. */
KERNEL void find_cells(SORTED_PARAMETERS(sorted), key_order order, INDICES(offsets), ulong cells,
                       ulong greatest_key, uint descending) {
    const cell_grid grid = {cells, greatest_key, descending};
    const sorted_keys all = SORTED(sorted, order);
    const flat_tile tile = own_tile(cells + 1);
    const ulong last = tile.first + tile.length - 1;

    const ordinal_t end_targets[] = {target_at(grid, tile.first, order),
                                     target_at(grid, last, order)};
    index_t ends[2];
    count_before(all, order, end_targets, descending, 2, ends);
    const sorted_keys own = {element_at(all.elements, ends[0], order), sub_sat(ends[1], ends[0])};

    FOR_EACH_BATCH(batch, tile) {
        ordinal_t targets[ITEMS];
        index_t places[ITEMS];
        UNROLL
        for (uint i = 0, at = batch; i < ITEMS; i++, at += THREADS) {
            targets[i] = target_at(grid, min(tile.first + at, last), order);
        }
        count_before(own, order, targets, descending, ITEMS, places);
        UNROLL
        for (uint i = 0, at = batch; i < ITEMS && at < tile.length; i++, at += THREADS) {
            const bool unreachable = number_at(grid, tile.first + at) > greatest_key;
            const index_t place = !unreachable ? ends[0] + places[i] : descending ? 0 : all.length;
            store_index(INDEX_SPAN(offsets), tile.first + at, place);
        }
    }
}
