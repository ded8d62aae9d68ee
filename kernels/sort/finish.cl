/* The end of a sort: a work-group takes a segment, and sorts it by itself into the output. */
#include "sort/bins.cl"

typedef struct {
    tile_space tile;
    uint totals[KEY_BYTES][RADIX];
    uint varying; /* a bit for each place where the keys differ */
} pass_space;

typedef struct {
    tile_elements elements;
    union {
        bin_space bins;
        pass_space passes;
    } way;
} finish_space;

INLINE void copy_segment(sort_array from, sort_array to, index_t count) {
    for (index_t first = thread_id(); first < count; first += TILE) {
        element_t keys[ITEMS];
        value_t values[ITEMS];
        FOR_ROWS(row, ITEMS) {
            if (first + row * THREADS >= count) continue;
            keys[row] = from.keys[first + row * THREADS];
            if (HAS_VALUES) values[row] = from.values[first + row * THREADS];
        }
        FOR_ROWS(row, ITEMS) {
            if (first + row * THREADS >= count) continue;
            to.keys[first + row * THREADS] = keys[row];
            if (HAS_VALUES) to.values[first + row * THREADS] = values[row];
        }
    }
}

/* Counts the digits at the lowest `places` places. Returns a bit for each place that varies. */
INLINE uint count_segment(local pass_space *space, global const element_t *keys, index_t count,
                          uint places, key_order order) {
    for (uint i = thread_id(); i < places * RADIX; i += THREADS) {
        space->totals[i / RADIX][i % RADIX] = 0;
    }
    if (thread_id() == 0) space->varying = 0;
    local_barrier();

    const ordinal_t any = ordinal_of_element(keys[0], order);
    ordinal_t differences = 0;
    for (index_t first = thread_id(); first < count; first += TILE) {
        element_t loaded[ITEMS];
        FOR_ROWS(row, ITEMS) loaded[row] = keys[min(first + row * THREADS, count - 1)];
        FOR_ROWS(row, ITEMS) {
            if (first + row * THREADS >= count) continue;
            const ordinal_t ordinal = ordinal_of_element(loaded[row], order);
            differences |= ordinal ^ any;
            UNROLL
            for (uint place = 0; place < KEY_BYTES; place++) {
                if (place < places)
                    atomic_inc(&space->totals[place][(uchar)(ordinal >> 8 * place)]);
            }
        }
    }
    uint varying = 0;
    for (uint place = 0; place < places; place++) {
        varying |= ((uchar)(differences >> 8 * place) != 0) << place;
    }
    if (varying) atomic_or(&space->varying, varying);
    local_barrier();
    return space->varying;
}

/* The way for any length and any keys: a pass for each digit that varies, through global memory.
 * Returns the array that the segment ends up in. */
INLINE uint sort_in_passes(local finish_space *space, sort_arrays arrays, uint source, segment own,
                           uint places, key_order order) {
    local pass_space *passes = &space->way.passes;
    uint varying = count_segment(passes, pick_array(arrays, source).keys + own.start,
                                 own.end - own.start, places, order);
    for (; varying; varying &= varying - 1) {
        const uint place = popcount(~varying & (varying - 1));
        const uint target = source == SPARE ? OUTPUT : SPARE;
        const uint total = speaks_for_digit() ? passes->totals[place][thread_id()] : 0;
        const index_t digit_start = own.start + group_prefix_sum(&passes->tile.group, total).before;
        pass_stretch(&passes->tile, &space->elements, pick_array(arrays, source), own,
                     digit_reader_at(order, place), pick_array(arrays, target), digit_start,
                     own.end);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        source = target;
    }
    local_barrier();
    return source;
}

/* The segment's keys differ in their lowest `places` digits only, unless it fits a tile. With no
 * places it is in order already. */
INLINE void finish_segment(local finish_space *space, sort_arrays arrays, uint source, segment own,
                           uint places, key_order order) {
    const index_t count = own.end - own.start;
    const sort_array to = array_from(arrays.output, own.start);
    if (places && count <= TILE) {
        const sort_array from = array_from(pick_array(arrays, source), own.start);
        if (sort_in_bins(&space->way.bins, &space->elements, from, to, count, order)) return;
        places = place_count(order);
    }
    if (places) source = sort_in_passes(space, arrays, source, own, places, order);
    if (source != OUTPUT)
        copy_segment(array_from(pick_array(arrays, source), own.start), to, count);
}

/* Without a list, the one segment is the whole input. */
KERNEL void sort_finish(SORT_PARAMETERS, LENGTH_PARAMETERS, CONTROL_PARAMETERS,
                        SPAN(index_t, segments), uint segment_room) {
    local finish_space space;
    const sort_arrays arrays = SORT_ARRAYS;
    const bool listed = PRESENT(segments);
    const segment whole = {0, LENGTH};
    const uint count = listed ? min(CONTROL->segment_count, segment_room) : whole.end != 0;
    const uint source = listed ? CONTROL->finish_source : INPUT;
    const uint places = listed ? CONTROL->finish_places : place_count(order);

    for (uint number = get_group_id(0); number < count; number += get_num_groups(0)) {
        const segment own = listed ? ((global const segment *)START(segments))[number] : whole;
        finish_segment(&space, arrays, source, own, places, order);
    }
}

/* Where the bucket that holds `probe` starts or, with `past`, ends. A bucket is the keys that share
 * all but their lowest `bits` bits. */
INLINE index_t bucket_edge(global const element_t *keys, index_t length, index_t probe, bool past,
                           uint bits, key_order order) {
    const ordinal_t bucket = ordinal_of_element(keys[probe], order) >> bits;
    const int direction = past ? 1 : -1;
    /* Distances from the probe: the greatest known to be inside, and the least known outside. */
    index_t inside = 0, outside = past ? length - probe : probe + 1;
    for (index_t trial = min(outside / 2, (index_t)TILE); outside - inside > 1;) {
        const bool same =
            ordinal_of_element(keys[probe + direction * trial], order) >> bits == bucket;
        inside = same ? trial : inside;
        outside = same ? outside : trial;
        trial = inside + (outside - inside) / 2;
    }
    return past ? probe + outside : probe - inside;
}

#define PROBES (THREADS / 2 - 1) /* for each group; it also looks at the next group's first */

/* Lists segments of whole buckets, by probing every `spacing` elements, which is less than a tile.
 * A segment that does not fit a tile is a single bucket. */
KERNEL void sort_cut(SORT_PARAMETERS, LENGTH_PARAMETERS, CONTROL_PARAMETERS,
                     SPAN(index_t, segments), uint segment_room, uint spacing) {
    local index_t edges[THREADS];
    const sort_arrays arrays = SORT_ARRAYS;
    global const element_t *keys = pick_array(arrays, CONTROL->finish_source).keys;
    const uint places = CONTROL->finish_places;
    const bool all_there =
        keys == arrays.output.keys &&
        pick_array(arrays, CONTROL->finish_source).values == arrays.output.values;
    if (places == 0 && all_there) return;

    const index_t length = LENGTH;
    const index_t probe = (get_group_id(0) * PROBES + thread_id() / 2) * spacing;
    const bool past = thread_id() % 2;
    edges[thread_id()] = places && probe < length
                             ? bucket_edge(keys, length, probe, past, 8 * places, order)
                             : min(probe, length);
    local_barrier();
    if (past || thread_id() / 2 == PROBES) return;

    global segment *list = (global segment *)START(segments);
    const index_t start = edges[thread_id()], next_start = edges[thread_id() + 2];
    const index_t end = next_start - start > TILE ? edges[thread_id() + 1] : next_start;
    if (start < end) list_segment(CONTROL, list, segment_room, start, end);
    if (end < next_start) list_segment(CONTROL, list, segment_room, end, next_start);
}
