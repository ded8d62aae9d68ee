/* Collects a bucket from the blocks that it was dealt to, chunk by chunk and block by block, which
 * keeps equal keys in their order. */
#pragma once
#include "sort/cpu_deal.cl"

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
    size_t position = 0;
    if (count == BLOCK) {
        position = (size_t)*reader->link * BLOCK;
        reader->link = &pool.links[*reader->link];
        PREFETCH(reader->link);
    } else if (count) {
        global const chunk_index *index = reader->rest.first - 1;
        position = (size_t)index->rest_block * BLOCK + index->rests[bucket];
    }
    reader->left -= count;
    found->at = items_from(pool.blocks, position);
    found->count = count;
}

OUT_OF_LINE void start_reading(bucket_reader *reader, bucket_source from) {
    reader->rest = from;
    reader->left = reader->turn = 0;
    NO_UNROLL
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
