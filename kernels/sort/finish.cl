/* After the last level: a work-group gathers a bucket, and sorts it on its way to the output. A
 * bucket that outgrew a tile is sorted a tile at a time, and listed for sort_merge_oversized. */
#define STRIPS_EACH 1
#define FINDS_START 1
#include "sort/short.cl"
#include "sort/strips.cl"

typedef struct {
    union {
        strip_map strips;
        tile_tags tags;
    } in_turn;
    staged_elements staged;
    short_space sorter;
    group_space lengths;
} finish_space;

INLINE void fill_tile(sort_array to, index_t target, int count, ordinal_t ordinal,
                      key_order order) {
#pragma unroll 2
    for (int position = first_to_store(target); position < count; position += THREADS) {
        if (position >= 0) to.keys[target + position] = (element_t)(ordinal ^ order.flip);
    }
}

KERNEL void sort_finish(ARRAY(from), ARRAY(to), key_order order, WORKSPACE, sort_level level) {
    local finish_space space;
    const sort_array from = ARRAY_OF(from), to = ARRAY_OF(to);
    global const ushort *table = IN_WORKSPACE(ushort, level.parent_table);
    const uint buckets = COUNTERS->levels[0].buckets;
    uint number = get_group_id(0), round = 0;
    while (number < buckets) {
        global const listed_bucket *listed = IN_WORKSPACE(listed_bucket, level.buckets) + number;
        const sort_bucket bucket = bucket_of(listed);
        const sort_bucket later =
            bucket_of(listed + min(level.prefetch_distance, buckets - 1 - number));
        const bool prefetches = CAN_PREFETCH && level.prefetch_distance && !later.all_equal;
        const piece wanted =
            strip_piece(table, later.strips, level.tile, prefetches ? thread_id() : UINT_MAX);

        const index_t skip = (bucket.part + (index_t)round * bucket.parts) * TILE;
        sort_segment extent =
            map_strips(&space.in_turn.strips, &space.lengths, &space.sorter.bins.group, table,
                       bucket.strips, level.tile, skip);
        extent.length += bucket.length;
        const uint count = (uint)min(EXCESS(extent.length, skip), (index_t)TILE);
        if (skip == TILE && thread_id() == 0 && !bucket.all_equal) {
            global sort_segment *oversized = IN_WORKSPACE(sort_segment, level.children);
            oversized[atomic_inc(&COUNTERS->oversized_buckets)] = extent;
        }
        const bool goes_on = extent.length > skip + (index_t)bucket.parts * TILE;

        tagged_tile tile = {&space.staged, &space.in_turn.tags,
                            is_unread(bucket.all_equal) ? 0 : count, order};
        if (is_unread(bucket.all_equal))
            fill_tile(to, extent.start + skip, count, bucket.only_key, order);
        held_elements held = {{0}};
        if (warp_holds_any(tile.count)) load_strips(&held, &space.in_turn.strips, from, count);
        prefetch_piece(from, wanted);
        /* Barriers in a branch would cost PoCL more time to compile than they save. */
        if (ON_CPU || tile.count) {
            sort_short(&space.sorter, &tile, &held, to, extent.start + skip, false);
        } else {
            local_barrier();
        }

        number += goes_on ? 0 : get_num_groups(0);
        round = goes_on ? round + 1 : 0;
    }
}
