/* The start of a level. A work-group takes a bucket, fits a digit map to a sample of it, and lists
 * its tiles for this level's pass, and its children for the next level.
 *
 *   SAMPLES_PER_CHILD  to take, as far as a tile holds them */
#define STRIPS_EACH 1
#define FINDS_START 0
#include "sort/fit.cl"
#include "sort/sample.cl"

/* Where the bucket's entries start in each list. */
typedef struct {
    uint slot, table_entry, splitter, child, child_slot;
} list_starts;

typedef struct {
    union {
        index_t strip_index[TILE];
        tile_tags tags;
    } in_turn;
    staged_elements staged;
    short_space sorter;
    fit_space fit;
    list_starts starts;
} survey_space;

typedef struct {
    global uchar *workspace;
    global level_counters *counters; /* this level's; the next level's come just before */
    sort_level level;
    key_order order;
} survey;

#define LIST(type, name) ((global type *)(at->workspace + at->level.name))

/* A bucket's slots in the list of tiles follow from where it lies in its parent. Neighbours, whose
 * strips share sectors, are then read at about the same time, and find them in the cache. */
INLINE sort_segment take_slots(local list_starts *starts, const survey *at, sort_bucket bucket,
                               sort_segment segment, uint tiles) {
    if (bucket.strips.tiles == 0 && thread_id() == 0)
        starts->slot = atomic_add(&at->counters->tiles, tiles);
    local_barrier();
    const index_t offset = segment.start - bucket.strips.base;
    const uint first = offset / at->level.tile, last = (offset + segment.length) / at->level.tile;
    const sort_segment slots = {bucket.strips.tiles ? bucket.first_slot + first : starts->slot,
                                bucket.strips.tiles ? last - first + 1 : tiles};
    return slots;
}

INLINE void list_tiles(const survey *at, strip_index index, sort_segment slots, sort_segment part,
                       index_t target, uint bucket) {
    NO_UNROLL
    for (uint number = thread_id(); number < slots.length; number += THREADS) {
        const index_t offset = (index_t)number * at->level.tile;
        const uint count = min(EXCESS(part.length, offset), (index_t)at->level.tile);
        tile_job job = {{0, 0, 0, 0}, target + offset, bucket, number, 0, count};
        if (count && index.strips.tiles) {
            const location first = locate(index, part.start + offset);
            job.strips.base = index.strips.base + (index_t)first.tile * at->level.tile;
            job.strips.entry = index.strips.entry + first.tile;
            job.strips.stride = index.strips.stride;
            job.strips.tiles = locate(index, part.start + offset + count - 1).tile - first.tile + 1;
            job.skip = first.skip;
        }
        LIST(tile_job, tiles)[slots.start + number] = job;
    }
}

/* A digit of equal keys may be of any length, so it gets its share of `ways` parts. */
INLINE uint parts_of_digit(local const fit_space *fit, fitted_map fitted, uint digit, uint samples,
                           uint ways) {
    return holds_one_key(fit, fitted, digit) ? max(fit->counts[digit] * ways / samples, 1U) : 1;
}

INLINE void list_children(local survey_space *space, const survey *at, sort_segment segment,
                          uint tiles, fitted_map fitted, uint samples, uint ways) {
    const uint digits = fitted.map.digits;
    uint own = 0;
    FOR_OWN_DIGITS (digit, digits) own += parts_of_digit(&space->fit, fitted, digit, samples, ways);
    group_sum children = group_prefix_sum(&space->fit.group, own);

    local list_starts *starts = &space->starts;
    global level_counters *next = at->counters - 1;
    if (thread_id() == 0) {
        const uint table_entry = atomic_add(&at->counters->table_entries, tiles * (digits + 1));
        const uint splitter = atomic_add(&at->counters->splitters, digits);
        const uint child = atomic_add(&next->buckets, children.total);
        starts->child_slot =
            atomic_add(&next->tiles, segment.length / at->level.tile + children.total);
        starts->table_entry = table_entry;
        starts->splitter = splitter;
        starts->child = child;
    }
    local_barrier();

    FOR_OWN_DIGITS (digit, digits) {
        const uint parts = parts_of_digit(&space->fit, fitted, digit, samples, ways);
        const ordinal_t splitter = fitted.has_splitters ? space->fit.splitters[digit] : 0;
        LIST(ordinal_t, splitters)[starts->splitter + digit] = splitter;
        NO_UNROLL
        for (uint part = 0; part < parts; part++, children.before++) {
            const sort_bucket child = {
                {segment.start, starts->table_entry + digit * tiles, tiles, tiles},
                0,
                splitter,
                starts->child_slot + children.before,
                part,
                parts,
                holds_one_key(&space->fit, fitted, digit)};
            list_bucket(LIST(listed_bucket, children) + starts->child + children.before, child);
        }
    }
}

/* Bare keys that are all equal are not moved: their children only say what to write where. */
INLINE void list_unread(local list_starts *starts, const survey *at, sort_segment segment,
                        ordinal_t key, uint ways) {
    if (thread_id() == 0) starts->child = atomic_add(&at->counters[-1].buckets, ways);
    local_barrier();
    NO_UNROLL
    for (uint way = thread_id(); way < ways; way += THREADS) {
        sort_segment share = share_of(segment.length, way, ways);
        share.start += segment.start;
        sort_bucket child = parentless_bucket(share);
        child.only_key = key;
        child.all_equal = true;
        list_bucket(LIST(listed_bucket, children) + starts->child + way, child);
    }
    end_of_branch();
}

/* The fewest ways to split by at each level that is left, to end with buckets of `aim` elements. */
INLINE uint fan_out(sort_level level, index_t length, uint aim) {
    const float ways = ceil(exp2(log2((float)length / aim) / level.number));
    return clamp((uint)min(ways, (float)RADIX), 1U, level.most_digits);
}

/* A few splitters past a power of two would cost every key a whole layer of their tree. They are
 * left to the next level, if it has digits to spare. */
INLINE uint without_thin_layer(sort_level level, uint ways) {
    const uint full = 1U << highest_bit(ways), next_ways = ways * ways / full;
    const bool may_leave = level.number > 1 && next_ways <= USUAL_DIGITS(level.most_digits);
    return may_leave && ways <= full + full / 4 ? full : ways;
}

INLINE fan_outs fan_outs_for(sort_level level, index_t length) {
    const uint sampled = without_thin_layer(level, fan_out(level, length, level.sampled_length));
    const fan_outs ways = {fan_out(level, length, level.linear_length), sampled,
                           level.is_root ? level.most_digits : sampled, level.most_digits};
    return ways;
}

INLINE void survey_bucket(local survey_space *space, const survey *at, sort_bucket bucket,
                          uint number, global const element_t *keys) {
    const uint batch = max(ceil_div(bucket.strips.tiles, TILE), (index_t)1);
    const strip_index index = {LIST(ushort, parent_table),
                               bucket.strips,
                               at->level.tile,
                               batch,
                               ceil_div(bucket.strips.tiles, batch),
                               space->in_turn.strip_index};
    sort_segment whole = index_strips(index, &space->fit.group);
    whole.length += bucket.length;
    const sort_segment part = share_of(whole.length, bucket.part, bucket.parts);
    const sort_segment segment = {whole.start + part.start, part.length};

    const bool nothing_to_read = part.length == 0 || is_unread(bucket.all_equal);
    const sort_segment read = {part.start, nothing_to_read ? 0 : part.length};
    const uint tiles = ceil_div(read.length, at->level.tile);
    const sort_segment slots = take_slots(&space->starts, at, bucket, segment, tiles);
    if (!at->level.is_root) list_tiles(at, index, slots, read, segment.start, number);
    end_of_branch();

    const fan_outs ways = fan_outs_for(at->level, part.length);
    if (nothing_to_read) {
        list_unread(&space->starts, at, segment, bucket.only_key,
                    part.length ? ceil_div(ways.sampled, 4) : 0);
    } else {
        const uint samples =
            min(part.length, (index_t)min(SAMPLES_PER_CHILD * ways.sampled, (uint)TILE));
        sample taken = {&space->sorter, {&space->staged, &space->in_turn.tags, samples, at->order}};
        held_elements held = {{0}};
        take_sample(&held, index, keys, part, samples,
                    scramble(at->level.seed + (uint)segment.start));
        stage_tile(taken.sorter, &taken.tile, taken.ordinals, &held);
        fitted_map fitted = fit_map(&space->fit, &taken, ways, at->order);
        const uint most_children = ways.sampled + max(ways.sampled, ways.most_values);
        list_children(space, at, segment, tiles, fitted, samples,
                      min(ways.sampled, most_children - fitted.map.digits));

        fitted.map.first_splitter = space->starts.splitter;
        const bucket_split split = {fitted.map, part.length, space->starts.table_entry, tiles};
        if (thread_id() == 0) LIST(bucket_split, splits)[number] = split;
        end_of_branch();
    }
    local_barrier();
}

/* With no verdicts, neither order is known to hold. */
INLINE uint joint_verdict(local group_space *space, global const uint *verdicts, uint count) {
    uint own = count ? 0 : NOT_IN_ORDER | NOT_IN_REVERSE;
    NO_UNROLL
    for (uint i = thread_id(); i < count; i += THREADS) own |= verdicts[i];
    const uint votes =
        group_prefix_sum(space, (own & NOT_IN_ORDER) | (own & NOT_IN_REVERSE) << 16).total;
    return (votes & 0xFFFF ? NOT_IN_ORDER : 0) | (votes >> 16 ? NOT_IN_REVERSE : 0);
}

/* With `is_root`, one group starts a sort that has no segments: the input is the only bucket,
 * unless the `checks` verdicts agree that it is in order or in reverse. */
KERNEL void sort_survey(SPAN(element_t, input), SPAN(element_t, from), key_order order, WORKSPACE,
                        sort_level level, LENGTH_PARAMETERS, uint checks) {
    local survey_space space;
    const survey at = {START(workspace), &COUNTERS->levels[level.number], level, order};
    const bool is_root = level.is_root;
    const uint verdict =
        joint_verdict(&space.fit.group, IN_WORKSPACE(uint, level.parent_table), checks);
    if (is_root) clear_counters(COUNTERS);
    global_barrier();
    if (verdict == NOT_IN_ORDER && thread_id() == 0) COUNTERS->reverses = true;
    end_of_branch();

    const sort_segment everything = {0, LENGTH};
    const uint buckets = is_root                  ? verdict == (NOT_IN_ORDER | NOT_IN_REVERSE)
                         : COUNTERS->offsets_fall ? 0
                                                  : at.counters->buckets;
    NO_UNROLL
    for (uint number = get_group_id(0); number < buckets; number += get_num_groups(0)) {
        sort_bucket bucket = parentless_bucket(everything);
        if (!is_root) bucket = bucket_of(IN_WORKSPACE(listed_bucket, level.buckets) + number);
        survey_bucket(&space, &at, bucket, number,
                      bucket.strips.tiles ? START(from) : START(input));
    }
}
