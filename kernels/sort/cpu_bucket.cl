/* Collects a bucket from the blocks that it was dealt to, chunk by chunk and block by block, which
 * keeps equal keys in their order. */
#pragma once
#include "sort/cpu_run.cl"
#include "sort/cpu_split.cl"

#define PIECES_AHEAD 8

INLINE uint bucket_size(global const chunk_index *index, uint bucket) {
    return index->starts[bucket + 1] - index->starts[bucket];
}

/* A bucket's share of some chunks. */
typedef struct {
    block_pool pool;
    global const chunk_index *first, *end;
    uint bucket;
} bucket_source;

/* A block, or less. */
typedef struct {
    items at;
    uint count;
} piece;

/* The pieces lie far apart, so a reader finds them well before they are wanted. */
typedef struct {
    bucket_source rest;      /* the chunks after the current one */
    uint left;               /* elements in the current one */
    global const uint *link; /* to its next block */
    uint turn;
    piece ahead[PIECES_AHEAD];
} bucket_reader;

OUT_OF_LINE void find_piece(bucket_reader *reader, piece *found) {
    const uint bucket = reader->rest.bucket;
    const block_pool pool = reader->rest.pool;
    while (reader->left == 0 && reader->rest.first != reader->rest.end) {
        reader->link = &reader->rest.first->heads[bucket];
        reader->left = bucket_size(reader->rest.first++, bucket);
    }
    const uint count = min(reader->left, (uint)BLOCK);
    size_t place = 0;
    if (count == BLOCK) {
        place = (size_t)*reader->link * BLOCK;
        reader->link = &pool.links[*reader->link];
        PREFETCH(reader->link);
    } else if (count) {
        global const chunk_index *index = reader->rest.first - 1;
        place = (size_t)index->rest_block * BLOCK + index->rests[bucket];
    }
    reader->left -= count;
    found->at = items_from(pool.blocks, place);
    found->count = count;
}

INLINE void start_reading(bucket_reader *reader, bucket_source from) {
    reader->rest = from;
    reader->left = reader->turn = 0;
    for (uint i = 0; i < PIECES_AHEAD; i++) find_piece(reader, &reader->ahead[i]);
}

INLINE piece peek_piece(const bucket_reader *reader) {
    return reader->ahead[reader->turn % PIECES_AHEAD];
}

/* Its count is 0 at the end. */
INLINE piece next_piece(bucket_reader *reader) {
    const piece next = peek_piece(reader);
    find_piece(reader, &reader->ahead[reader->turn++ % PIECES_AHEAD]);
    /* Each piece is on a page of its own. Touched together, the pages are looked up together. */
    if (reader->turn % (PIECES_AHEAD / 2) == 1) {
#pragma unroll
        for (uint i = 0; i < PIECES_AHEAD; i++) prefetch_line(reader->ahead[i].at, 0);
    }
    return next;
}

OUT_OF_LINE void copy_bucket(bucket_source from, items to) {
    bucket_reader reader;
    start_reading(&reader, from);
    for (piece next; (next = next_piece(&reader)).count; to = items_from(to, next.count)) {
        const piece coming = peek_piece(&reader);
        for (uint i = 0; i < coming.count; i += LINE_ITEMS) prefetch_line(coming.at, i);
        copy_items(next.at, to, next.count);
    }
}

#if HAS_SLOTS
/* Sorts a bucket straight from its blocks, if slots suit it: its step gives the ranking, and the
 * wait for memory hides behind the work. */
INLINE bool sort_bucket_by_slots(bucket_source from, size_t count, global uint *to, workspace work,
                                 key_order order) {
    const bucket_map map = from.first->map;
    if (!is_bounded(map, from.bucket) || !suits_slots(count, map.shift, order)) return false;
    const uint least = (uint)map.base + (from.bucket << map.shift);
    /* A float's zero and NaN are each one ordinal for several keys. */
    if (KEY_IS_FLOAT && ((ordinal_of(0, order) - least) >> map.shift == 0 ||
                         (ordinal_of(INT_MAX, order) - least) >> map.shift == 0)) {
        return false;
    }
    bucket_reader reader;
    start_reading(&reader, from);
    const uint key = peek_piece(&reader).at.keys[0];
    const uint flip = flip_for(key, order);
    const ranking ranks = {flip, (key ^ flip) - (ordinal_of(key, order) - least), map.shift};

    const slots all = empty_slots(count, ranks, work);
    for (piece next; (next = next_piece(&reader)).count;) {
        if (!drop_into_slots(next.at.keys, next.count, &all, peek_piece(&reader).at.keys))
            return false;
    }
    drain_slots(all, to, to + count);
    return true;
}
#endif

INLINE void sort_bucket(bucket_source from, size_t count, items to, workspace work,
                        key_order order) {
#if HAS_SLOTS
    if (sort_bucket_by_slots(from, count, to.keys, work, order)) return;
#endif
    copy_bucket(from, to);
    sort_run(to, count, work, order);
}
