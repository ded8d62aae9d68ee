/* A level's pass over the data. A work-group gathers a tile, sorts it stably by digit, and writes
 * it out in one piece. The level's table gets where each digit starts in it. */
#define STRIPS_EACH 2
#define FINDS_START 0
#define BATCH 6
#include "sort/digit_map.cl"
#include "sort/rank.cl"
#include "sort/strips.cl"

#if TILE > 65535
#error "a position in a tile must fit the table's 16 bits"
#endif

/* Registers are scarce, so digits wait three to a word, each shifted to be the offset in bytes of
 * its counter. */
typedef struct {
    uint words[(ITEMS + 2) / 3];
} held_digits;

INLINE void hold_digit(held_digits *held, int i, uint digit) {
    held->words[i / 3] = (i % 3 ? held->words[i / 3] : 0) + (digit << (2 + 10 * (i % 3)));
}

INLINE uint held_digit(const held_digits *held, int i) {
    return held->words[i / 3] >> (2 + 10 * (i % 3)) & (RADIX - 1);
}

typedef struct {
    element_t keys[TILE];
    value_t values[HAS_VALUES ? TILE : 1];
} tile_elements;

typedef struct {
    union {
        strip_map strips;
        tile_elements sorted;
    } in_turn;
    rank_space rank;
    ordinal_t tree[RADIX];
} partition_space;

/* Padding gets the digit after the last. */
INLINE void count_digits(local partition_space *space, held_digits *digits,
                         const held_elements *held, uint count, digit_map map, key_order order) {
    UNROLL
    for (int first = 0; first < ITEMS; first += BATCH) {
        ordinal_t ordinals[BATCH];
        uint found[BATCH];
        UNROLL
        for (int i = 0; i < BATCH; i++)
            ordinals[i] = first + i < ITEMS ? ordinal_of_element(held->keys[first + i], order) : 0;
        find_digits(found, ordinals, map, space->tree);
        UNROLL
        for (int i = 0; i < BATCH; i++) {
            if (first + i >= ITEMS) continue;
            const uint digit = count == TILE || (first + i) * WARP_SIZE < elements_left(count)
                                   ? found[i]
                                   : map.digits;
            count_digit(&space->rank, digit);
            hold_digit(digits, first + i, digit);
        }
    }
}

/* Whether claim_any_rank is both right and the faster. It is right if the warp's equal keys are the
 * same bits, with no values. Among floats, that leaves out -0 and NaNs. */
INLINE bool suits_any_order(const held_elements *held, uint first_digit, key_order order) {
#if KEY_IS_FLOAT && !HAS_VALUES && ELEMENT_BYTES == KEY_BYTES && !defined(WARP_LOCAL)
    if (digits_repeat(first_digit)) return false;
    const element_t sign = (element_t)(order.mask / 2 + 1);
    bool has_twins = false;
    FOR_ITEMS (i)
        has_twins |=
            (held->keys[i] == sign) | ((held->keys[i] & ~sign) > (element_t)order.infinity);
    return !warp_max(0, has_twins);
#else
    return BARE_KEYS && !digits_repeat(first_digit);
#endif
}

INLINE void place_elements(local partition_space *space, const held_elements *held,
                           const held_digits *digits, const bool stably) {
    FOR_ITEMS (i) {
        const uint digit = held_digit(digits, i);
        const uint rank =
            stably ? claim_rank(&space->rank, digit) : claim_any_rank(&space->rank, digit);
        space->in_turn.sorted.keys[rank] = held->keys[i];
        if (HAS_VALUES) space->in_turn.sorted.values[rank] = held->values[i];
    }
}

/* The first round's positions that fall before the tile wrap round to its end. */
INLINE void store_tile(local const tile_elements *sorted, sort_array to, index_t target,
                       int count) {
    const int first = first_to_store(target);
    to = array_from(to, target);
    FOR_ITEMS (i) {
        const int position = first + i * THREADS + (i == 0 && first < 0 ? TILE : 0);
        const element_t key = sorted->keys[position];
        const value_t value = sorted->values[HAS_VALUES ? position : 0];
        if (position >= count) continue;
        to.keys[position] = key;
        if (HAS_VALUES) to.values[position] = value;
    }
}

/* The whole input's tiles are not listed. */
INLINE tile_job job_at(global uchar *workspace, sort_level level, uint number) {
    if (!level.is_root) return ((global tile_job *)(workspace + level.tiles))[number];
    const index_t target = (index_t)number * TILE,
                  length = ((global bucket_split *)(workspace + level.splits))->length;
    const tile_job job = {{0, 0, 0, 0}, target, 0, number, 0, min(length - target, (index_t)TILE)};
    return job;
}

/* This work-item's i-th piece of what a job will read. */
INLINE piece piece_of_job(tile_job job, global const ushort *table, uint i) {
    const uint first = thread_id() * ITEMS;
    const piece in_input = {job.target + first,
                            {0, i ? 0 : min(EXCESS((uint)job.count, first), (uint)ITEMS)}};
    const piece in_strip = strip_piece(table, job.strips, TILE, i * THREADS + thread_id());
    return job.strips.tiles ? in_strip : in_input;
}

/* Buckets with no parent lie in `input`, which `to` may be; the others lie in `from`. */
KERNEL void sort_partition(ARRAY(input), ARRAY(from), ARRAY(to), key_order order, WORKSPACE,
                           sort_level level) {
    local partition_space space;
    const sort_array input = ARRAY_OF(input), from = ARRAY_OF(from), to = ARRAY_OF(to);
    global const ushort *parent_table = IN_WORKSPACE(ushort, level.parent_table);
    const uint tiles = COUNTERS->levels[level.number].tiles;
    for (uint number = get_group_id(0); number < tiles; number += get_num_groups(0)) {
        const tile_job job = job_at(START(workspace), level, number);
        const tile_job later =
            job_at(START(workspace), level, min(number + level.prefetch_distance, tiles - 1));
        piece wanted[STRIPS_EACH];
        UNROLL
        for (uint i = 0; i < STRIPS_EACH; i++) wanted[i] = piece_of_job(later, parent_table, i);
        const uint count = job.count;
        global const bucket_split *split = IN_WORKSPACE(bucket_split, level.splits) + job.bucket;

        held_elements held;
        if (count == 0) continue;
        if (job.strips.tiles) {
            map_strips(&space.in_turn.strips, &space.rank.group, &space.rank.group, parent_table,
                       job.strips, TILE, job.skip);
            load_strips(&held, &space.in_turn.strips, from, count);
        } else {
            load_whole(&held, array_from(input, job.target), count);
        }
        UNROLL
        for (uint i = 0; i < STRIPS_EACH; i++)
            if (level.prefetch_distance)
                prefetch_piece(later.strips.tiles ? from : input, wanted[i]);

        digit_map map = split->map;
        PLANT_TREE(space.tree, IN_WORKSPACE(ordinal_t, level.splitters) + map.first_splitter, map);
        begin_count(&space.rank, map.digits + 1);
        local_barrier();

        /* The usual case gets code of its own, with no test for each key. */
        held_digits digits;
        if (count == TILE && map.depth == 0) {
            map.depth = 0; /* lets the compiler drop the search of the tree */
            count_digits(&space, &digits, &held, TILE, map, order);
        } else {
            count_digits(&space, &digits, &held, count, map, order);
        }
        lay_out_digits(&space.rank,
                       IN_WORKSPACE(ushort, level.table) + split->table_entry + job.number,
                       split->tiles, map.digits + 1);
        if (suits_any_order(&held, held_digit(&digits, 0), order)) {
            place_elements(&space, &held, &digits, false);
        } else {
            place_elements(&space, &held, &digits, true);
        }
        global_barrier();
        store_tile(&space.in_turn.sorted, to, job.target, count);
        local_barrier();
    }
}
