/* Scan and reduce by segment. The work is shared out by elements, not by segments, so their lengths
 * hardly matter: each work-item finds the segment that its strip starts in, and follows on. */
#include "scan/cut_tally.cl"

#include "common/sweep.cl"

typedef struct {
    index_span offsets; /* count + 1 of them; or absent, and each is `length` long */
    index_t count, length;
    index_t first, end; /* the elements that they cover together */
} segment_table;

typedef struct {
    index_t number, end;
} segment_cursor;

#define SEGMENT_PARAMETERS INDICES(offsets), ulong segment_count, ulong segment_length
#define SEGMENT_TABLE make_segment_table(INDEX_SPAN(offsets), segment_count, segment_length, LENGTH)

INLINE index_t segment_offset(const segment_table *table, index_t number) {
    if (!table->offsets.words) return min(number * table->length, table->end);
    return (index_t)min(load_index(table->offsets, number), (ulong)table->end);
}

INLINE segment_table make_segment_table(index_span offsets, index_t count, index_t length,
                                        index_t elements) {
    segment_table table = {offsets, count, length, 0, elements};
    table.end = segment_offset(&table, count);
    table.first = segment_offset(&table, 0);
    return table;
}

/* The segment of an element that the table covers, known to be `low` or a later one, and likely
 * within `reach` of it. Whatever the offsets are, it is one of the table's and ends after the
 * element, because the last does. Inlined at every step of a strip, it would take NVIDIA's compiler
 * seconds. */
static __attribute__((noinline)) segment_cursor find_segment(segment_table table, index_t low,
                                                             index_t reach, index_t element) {
    segment_cursor found = {table.count - 1, table.end};
    while (low < found.number) {
        const index_t middle = low + min((found.number - low) / 2, reach);
        const index_t end = segment_offset(&table, middle + 1);
        if (end > element) {
            found = (segment_cursor){middle, end};
        } else {
            low = middle + 1;
            reach = min(2 * reach + 1, table.count);
        }
    }
    return found;
}

/* The segment of the element just past `ended`: mostly the next one. */
INLINE segment_cursor next_segment(const segment_table *table, segment_cursor ended) {
    const segment_cursor next = {ended.number + 1, segment_offset(table, ended.number + 2)};
    return next.end > ended.end ? next : find_segment(*table, next.number + 1, 0, ended.end);
}

/* A work-item's way through its strip. */
typedef struct {
    segment_cursor segment;
    tally_t tally; /* of everything up to the element that it stands on */
} segment_walk;

typedef struct {
    const segment_table *table;
    STRIP(input_t, inputs);
} segmented_strip;

/* Steps onto an element, and returns its segment so far. A cut follows the last of a segment. */
INLINE operand_t walk_onto(segment_walk *walk, const sweep_t *sweep, const segmented_strip *strip,
                           uint k) {
    const index_t element = sweep->strip.first + k;
    if (element == walk->segment.end) walk->segment = next_segment(strip->table, walk->segment);
    extend_tally(&walk->tally, operand_of(strip->inputs[k], element));
    const operand_t so_far = walk->tally.open;
    if (element + 1 == walk->segment.end) cut_tally(&walk->tally);
    return so_far;
}

/* Loads the strip, and returns a walk that stands before it. */
INLINE segment_walk place_segmented_strip(sweep_t *sweep, segmented_strip *strip,
                                          global const input_t *in) {
    segment_cursor first = {0, 0};
    if (sweep->strip.count)
        first = find_segment(*strip->table, 0, strip->table->count, sweep->strip.first);
    LOAD_STRIP(input_t, strip->inputs, sweep, in);

    segment_walk own = {first, empty_tally()};
    if (needs_tally(sweep)) {
        FOR_STRIP (k, sweep) walk_onto(&own, sweep, strip, k);
    }
    return (segment_walk){first, place_strip(sweep, own.tally).before_strip};
}

KERNEL void scan_segments(SPAN(const input_t, in), SPAN(output_t, out), uint inclusive,
                          SEGMENT_PARAMETERS, SWEEP_PARAMETERS) {
    local sweep_space space;
    const segment_table table = SEGMENT_TABLE;
    sweep_t sweep = BEGIN_SWEEP(&space, table.first, table.end);
    segmented_strip strip;
    strip.table = &table;
    segment_walk walk = place_segmented_strip(&sweep, &strip, START(in));

    global output_t *to = START(out) + sweep.tile.first;
    WINDOW output_t *window = open_window(&sweep, to);
    FOR_STRIP (k, &sweep) {
        const operand_t before = walk.tally.open;
        const operand_t through = walk_onto(&walk, &sweep, &strip, k);
        window[thread_id() * ITEMS + k] = output_of(inclusive ? through : before);
    }
    CLOSE_WINDOW(&sweep, to, sweep.tile.count);
}

/* The sweep meets only the segments that have elements. */
KERNEL void reduce_empty_segments(RESULT_PARAMETERS, SEGMENT_PARAMETERS, LENGTH_PARAMETERS) {
    const segment_table table = SEGMENT_TABLE;
    const index_t number = get_global_id(0);
    if (number >= table.count) return;
    if (segment_offset(&table, number) >= segment_offset(&table, number + 1)) {
        store_result(RESULT_SPANS, number, empty_operand());
    }
}

KERNEL void reduce_segments(SPAN(const input_t, in), RESULT_PARAMETERS, SEGMENT_PARAMETERS,
                            SWEEP_PARAMETERS) {
    local sweep_space space;
    const segment_table table = SEGMENT_TABLE;
    sweep_t sweep = BEGIN_SWEEP(&space, table.first, table.end);
    segmented_strip strip;
    strip.table = &table;
    segment_walk walk = place_segmented_strip(&sweep, &strip, START(in));

    FOR_STRIP (k, &sweep) {
        const operand_t so_far = walk_onto(&walk, &sweep, &strip, k);
        if (sweep.strip.first + k + 1 == walk.segment.end) {
            store_result(RESULT_SPANS, walk.segment.number, so_far);
        }
    }
}
