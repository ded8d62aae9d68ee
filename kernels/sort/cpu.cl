/* The sort of the cpu row. A few work-items, each a group by itself, take work by tickets.
 *
 * A segment of up to MOST_IN_CACHE elements is sorted by one of them. A longer one is cut into
 * chunks and queued for the next level, where all of them split it into buckets: one launch deals
 * the chunks, and the next collects the buckets. Each bucket is then a segment in its turn. An
 * unsegmented sort is one segment.
 *
 * One kernel does every launch, so that the code which they share is compiled once. */
#include "sort/cpu_finish.cl"

#define SEGMENT_BATCH 16384 /* a ticket is for the segments that start in this many positions */

typedef struct {
    items in, out;
    block_pool pool;
    global sort_control *control;
    global worker_state *workers;
    global chunk *chunks; /* the even levels' and the odd levels', interleaved */
    global chunk_index *indexes;
    global key_bits *splitters; /* each bucket's greatest ordinal; MOST_BUCKETS for each chunk */
    uint worker, worker_count;
    uint chunk_length;
    bool packs_pool;
    key_order order;
    ulong needed; /* a bucket that starts this far into its segment is left in the pool */
} sort_state;

/* The host's .segments, or else its .segment_length, within the call's length. */
typedef struct {
    index_span offsets;
    ulong count, each, length;
} segment_list;

INLINE ulong segment_start(segment_list segments, ulong segment) {
    return min(segments.each ? segment * segments.each : load_index(segments.offsets, segment),
               segments.length);
}

INLINE ulong first_segment_from(segment_list segments, ulong position) {
    ulong low = 0, high = segments.count;
    while (low < high) {
        const ulong middle = low + (high - low) / 2;
        if (segment_start(segments, middle) < position) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

INLINE global chunk *chunk_at(const sort_state *sort, uint level, uint number) {
    return &sort->chunks[2 * (size_t)number + level % 2];
}

/* Each long segment's share of the pool starts on a whole block, for the sake of aligned stores. A
 * packed pool has no room for that: there a segment's share is at the segment's own positions. */
INLINE block_pool pool_of(const sort_state *sort, chunk part) {
    const uint skew = sort->packs_pool ? part.segment_first % BLOCK : 0;
    return (block_pool){items_from(sort->pool.blocks, skew), sort->pool.links};
}

COLD void queue_segment(const sort_state *sort, uint level, ulong first, ulong count) {
    global level_state *queue = &sort->control->levels[level];
    const uint chunks = (uint)((count - 1) / sort->chunk_length + 1);
    const uint first_chunk = atomic_add(&queue->chunks, chunks);
    const uint first_block = sort->packs_pool
                                 ? (uint)(first / BLOCK)
                                 : atomic_add(&queue->blocks, (uint)((count - 1) / BLOCK + 1));
    for (uint i = 0; i < chunks; i++) {
        const ulong before = (ulong)i * sort->chunk_length;
        *chunk_at(sort, level, first_chunk + i) =
            (chunk){first + before,
                    first,
                    count,
                    (uint)min(count - before, (ulong)sort->chunk_length),
                    first_block + (uint)(before / BLOCK),
                    first_chunk,
                    first_chunk + chunks};
    }
}

/* Overlapping segments would change under one another's counts and be scattered out of bounds, so
 * offsets that ever fall must be found before anything moves. */
COLD void begin(const sort_state *sort, segment_list segments) {
    if (sort->worker == 0) {
        for (uint i = 0; i <= MOST_LEVELS; i++)
            sort->control->levels[i] = (level_state){0, 0, 0, 0};
        sort->control->segment_tickets = 0;
    }
    const ulong share = segments.each ? 0 : segments.count / sort->worker_count + 1;
    const ulong end = min((sort->worker + 1) * share, segments.count);
    bool falls = false;
    for (ulong i = sort->worker * share; i < end; i++) {
        falls |= segment_start(segments, i) > segment_start(segments, i + 1);
    }
    sort->workers[sort->worker].saw_disorder = falls;
}

OUT_OF_LINE void sort_segments(const sort_state *sort, segment_list segments, workspace *work) {
    for (uint worker = 0; worker < sort->worker_count; worker++) {
        if (sort->workers[worker].saw_disorder) return;
    }
    for (;;) {
        const ulong batch = (ulong)atomic_inc(&sort->control->segment_tickets) * SEGMENT_BATCH;
        if (batch >= segments.length) return;
        const ulong end = first_segment_from(segments, min(batch + SEGMENT_BATCH, segments.length));
        for (ulong segment = first_segment_from(segments, batch); segment < end; segment++) {
            const ulong first = segment_start(segments, segment);
            const ulong count = segment_start(segments, segment + 1) - first;
            if (count > MOST_IN_CACHE) {
                queue_segment(sort, 0, first, count);
            } else {
                const items out = items_from(sort->out, first);
                copy_items(items_from(sort->in, first), out, count);
                sort_in_cache(out, count, work, sort->order);
            }
        }
    }
}

/* Taking the ticket after a chunk also drains the stores that went past the cache. */
COLD void deal(const sort_state *sort, uint level, workspace *work) {
    global level_state *queue = &sort->control->levels[level];
    const items from = level ? sort->out : sort->in;
    bucket_map map;
    uint mapped_until = 0; /* the chunks before this one are of the map's segment */
    for (uint number; (number = atomic_inc(&queue->dealt)) < queue->chunks;) {
        const chunk part = *chunk_at(sort, level, number);
        if (number >= mapped_until) {
            choose_buckets(&map, items_from(from, part.segment_first), part.segment_count, work,
                           sort->order);
            mapped_until = part.end_chunk;
        }
        global key_bits *splitters = sort->splitters + (size_t)number * MOST_BUCKETS;
        for (size_t i = 0; i < map.buckets; i++) splitters[i] = map.splitters[i];
        dealer state = {&work->tables->dealing, work->spare, pool_of(sort, part), part.first_block,
                        &sort->indexes[number]};
        deal_chunk(&state, items_from(from, part.first), part.count, &map, sort->order);
    }
}

/* Where each bucket starts in the chunk's segment, and where the last ends. */
INLINE void find_bucket_starts(const sort_state *sort, chunk part, uint buckets, index_t *starts) {
    for (uint bucket = 0; bucket <= buckets; bucket++) starts[bucket] = 0;
    for (uint number = part.first_chunk; number < part.end_chunk; number++) {
        global const uint *shares = sort->indexes[number].starts;
        IN_VECTORS
        for (size_t bucket = 0; bucket <= buckets; bucket++) starts[bucket] += shares[bucket];
    }
}

/* A chunk's ticket is for the buckets that start in its positions, which spreads the work evenly.
 * Of a long bucket, though, each chunk collects its own share. */
INLINE void collect_chunk(const sort_state *sort, uint level, uint number, workspace *work) {
    const chunk part = *chunk_at(sort, level, number);
    const block_pool pool = pool_of(sort, part);
    global const chunk_index *indexes = sort->indexes;
    global const key_bits *splitters = sort->splitters + (size_t)number * MOST_BUCKETS;
    const uint buckets = indexes[number].buckets;
    index_t starts[MOST_BUCKETS + 1];
    find_bucket_starts(sort, part, buckets, starts);

    for (uint bucket = 0; bucket < buckets && starts[bucket] < sort->needed; bucket++) {
        const ulong first = part.segment_first + starts[bucket];
        const ulong count = starts[bucket + 1] - starts[bucket];
        const bool starts_here = first - part.first < part.count;
        const extent bounds = {bucket ? splitters[bucket - 1] + 1 : 0, splitters[bucket],
                               ~(ordinal_t)0};
        const bool all_equal = bounds.least == bounds.greatest;
        items to = items_from(sort->out, first);
        if (count > MOST_IN_CACHE) {
            NO_UNROLL
            for (uint i = part.first_chunk; i < number; i++)
                to = items_from(to, bucket_size(&indexes[i], bucket));
            copy_bucket((bucket_source){pool, indexes + number, indexes + number + 1, bucket}, to);
            if (starts_here && !all_equal) queue_segment(sort, level + 1, first, count);
        } else if (starts_here && count) {
            const bucket_source from = {pool, indexes + part.first_chunk, indexes + part.end_chunk,
                                        bucket};
            const bool is_inner = bucket > 0 && bucket + 1 < buckets;
            if (all_equal) {
                copy_bucket(from, to);
            } else {
                sort_bucket(from, count, is_inner ? &bounds : 0, to, work, sort->order);
            }
        }
    }
}

OUT_OF_LINE void collect(const sort_state *sort, uint level, workspace *work) {
    global level_state *queue = &sort->control->levels[level];
    for (uint number; (number = atomic_inc(&queue->collected)) < queue->chunks;) {
        collect_chunk(sort, level, number, work);
    }
}

/* Sorts the long segments that outlasted the levels, a work-item to each. The pool is free by now,
 * and serves as their spare. */
COLD void sort_leftovers(const sort_state *sort, uint level, workspace *work) {
    global level_state *queue = &sort->control->levels[level];
    for (uint number; (number = atomic_inc(&queue->dealt)) < queue->chunks;) {
        const chunk part = *chunk_at(sort, level, number);
        if (number != part.first_chunk) continue;
        work->spare = block_at(pool_of(sort, part).blocks, part.first_block);
        sort_in_cache(items_from(sort->out, part.segment_first), part.segment_count, work,
                      sort->order);
    }
}

KERNEL void sort_on_cpu(ITEMS_PARAMETERS(in), ITEMS_PARAMETERS(out), ITEMS_PARAMETERS(pool),
                        ITEMS_PARAMETERS(spare), SPAN(uint, links), SPAN(uchar, control),
                        SPAN(uchar, workers), SPAN(uchar, chunks), SPAN(uchar, indexes),
                        SPAN(key_bits, splitters), uint spare_length, uint chunk_length,
                        uint packs_pool, key_order order, INDICES(offsets), ulong segment_count,
                        ulong each, LENGTH_PARAMETERS, ulong needed, uint phase, uint level) {
    const sort_state sort = {ITEMS_OF(in),
                             ITEMS_OF(out),
                             {ITEMS_OF(pool), START(links)},
                             (global sort_control *)START(control),
                             (global worker_state *)START(workers),
                             (global chunk *)START(chunks),
                             (global chunk_index *)START(indexes),
                             START(splitters),
                             (uint)get_group_id(0),
                             (uint)get_num_groups(0),
                             chunk_length,
                             packs_pool,
                             order,
                             needed};
    const segment_list segments = {INDEX_SPAN(offsets), segment_count, each, LENGTH};
    const items spare = items_from(ITEMS_OF(spare), get_group_id(0) * spare_length);
    workspace work = {spare, (global uint *)spare.keys, &sort.workers[sort.worker].tables,
                      LEAST_MARGIN};

    /* A lone work-item needs no launch of its own to begin. */
    if (phase == BEGIN || (phase == SORT_SEGMENTS && get_num_groups(0) == 1))
        begin(&sort, segments);
    if (phase == SORT_SEGMENTS) sort_segments(&sort, segments, &work);
    if (phase == DEAL) deal(&sort, level, &work);
    if (phase == COLLECT) collect(&sort, level, &work);
    if (phase == SORT_LEFTOVERS) sort_leftovers(&sort, level, &work);
}
