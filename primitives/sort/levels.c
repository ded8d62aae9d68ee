#include "sort/levels.h"

#include "common/call.h"

enum {
    ALIGNMENT = 128,
    FEWEST_DIGITS = 24,
    /* From here on, buckets are planned to fill their tiles. The few that then overflow would
     * add much to the time of a smaller sort. */
    LEAST_TIGHT_COUNT = 1 << 24
};

/* Returns the offset of a new list. */
static uint64_t add_list(size_t *used, size_t entries, size_t entry_bytes) {
    const size_t offset = *used;
    *used += adl_ceil_div(entries * entry_bytes, ALIGNMENT) * ALIGNMENT;
    return offset;
}

/* What all levels have in common. A small input gets short buckets, to keep the device busy. */
static sort_level common_level(const adl_sort_sizes *sizes, uint32_t most_digits) {
    const uint32_t tile = sizes->finish_tile;
    const size_t groups = adl_min(sizes->finishing_groups, most_digits - 1);
    const size_t share = adl_max(adl_ceil_div(sizes->count, groups), tile / 4);
    const bool small = sizes->count < LEAST_TIGHT_COUNT;
    const size_t linear = small || sizes->segments ? tile * 3 / 4 : tile * 7 / 8;
    const size_t sampled = small && !sizes->segments ? tile / 2 : tile * 5 / 8;
    return (sort_level){.tile = sizes->pass_tile,
                        .most_digits = most_digits,
                        .linear_length = (uint32_t)adl_min(share + share / 5, linear),
                        .sampled_length = (uint32_t)adl_min(share, sampled)};
}

/* Sets the longest segment for each number of levels. */
static void count_levels(const adl_sort_sizes *sizes, sort_level common, adl_sort_levels *levels) {
    segment_list *list = levels->lists.each;
    list[SMALL_LIST].longest = sizes->small_tile;
    list[SHORT_LIST].longest = sizes->finish_tile;
    size_t longest = common.sampled_length;
    while (sizes->segments ? list[SHORT_LIST + levels->count].longest < sizes->longest
                           : !levels->count || longest < sizes->count) {
        longest *= levels->count ? USUAL_DIGITS(common.most_digits) : common.most_digits - 1;
        levels->count++;
        if (levels->count == MOST_LEVELS) longest = SIZE_MAX;
        list[SHORT_LIST + levels->count].longest = longest;
    }
    for (size_t i = 0; i < SEGMENT_LISTS; i++) {
        const size_t shortest =
            (i ? adl_max(list[i - 1].longest, sizes->tiny_tile) : sizes->tiny_tile) + 1;
        const bool used =
            i <= SHORT_LIST + levels->count && shortest <= adl_min(list[i].longest, sizes->longest);
        list[i].room = used ? adl_min(sizes->segments, sizes->count / shortest) : 0;
    }
}

/* The greatest number below 1,024 whose power is at most `value`. */
static size_t root_of(size_t value, uint32_t degree) {
    size_t root = 0;
    for (size_t bit = 512; bit; bit /= 2) {
        size_t power = 1;
        for (uint32_t i = 0; i < degree && power <= value; i++) power *= root + bit;
        if (power <= value) root += bit;
    }
    return root;
}

/* A bucket has at most twice its fan-out in children, and fan-outs, rounded up in floats, add up to
 * most when the buckets are equally long. The whole input may also get a digit for each of a few
 * values. */
static size_t most_children(const adl_sort_sizes *sizes, const sort_level *level, size_t buckets,
                            bool is_root) {
    const size_t leaves = sizes->count / level->sampled_length;
    const size_t even = root_of(leaves / buckets + 3, level->number);
    const size_t each = adl_min(even + 2, level->most_digits);
    const size_t fan_outs = adl_min(buckets * each, leaves + buckets + buckets / 64 + 2);
    return 2 * fan_outs + (is_root ? level->most_digits : 0);
}

/* Elements lie in the segments of level 1 or in the `parents` of level 2, not in both. A parent of
 * n elements has about 2 * sqrt(n / aim) children, which is at most n / shortest + shortest / aim.
 */
static size_t most_at_level_1(const adl_sort_sizes *sizes, size_t aim, size_t parents) {
    const size_t shortest = sizes->finish_tile + 1;
    return sizes->count / shortest + 1 + parents * (shortest / aim + 4);
}

static void count_buckets(const adl_sort_sizes *sizes, adl_sort_levels *levels) {
    size_t children = !sizes->segments;
    for (uint32_t number = levels->count; number > 0; number--) {
        size_t buckets = children + levels->lists.each[SHORT_LIST + number].room;
        if (number == 1 && sizes->segments) {
            buckets = adl_min(buckets, most_at_level_1(sizes, levels->each[1].sampled_length,
                                                       levels->most_buckets[2]));
        }
        levels->most_buckets[number] = buckets;
        children = most_children(sizes, &levels->each[number], buckets,
                                 !sizes->segments && number == levels->count);
    }
    levels->most_buckets[0] = children;
}

static void lay_out_workspace(const adl_sort_sizes *sizes, adl_sort_levels *levels) {
    const size_t *most = levels->most_buckets;
    sort_level *each = levels->each;
    size_t used = 0;
    add_list(&used, 1, sizeof(sort_counters));
    for (uint32_t number = 1; number <= levels->count; number++) {
        each[number].buckets = add_list(&used, most[number], sizeof(listed_bucket));
        levels->lists.each[SHORT_LIST + number].offset = each[number].buckets;
    }

    /* Small and short segments are sorted before the levels start, so they share the rest. */
    size_t used_by_segments = used;
    for (segment_list *list = levels->lists.each; list <= levels->lists.each + SHORT_LIST; list++) {
        list->offset = add_list(&used_by_segments, list->room, sizeof(sort_segment));
    }
    if (levels->count) {
        const size_t whole_tiles = sizes->count / sizes->pass_tile;
        const size_t entries = whole_tiles * (each->most_digits + 1) + most[0] + most[1];
        const uint64_t tables[2] = {
            add_list(&used, adl_max(levels->count > 1 ? entries : 0, 2 * sizes->checking_groups),
                     sizeof(uint16_t)),
            add_list(&used, adl_max(entries, 2 * sizes->checking_groups), sizeof(uint16_t))};
        /* The oversized buckets are listed after the last pass, where its tiles were. */
        const size_t oversized_bytes = sizes->count / sizes->finish_tile * sizeof(sort_segment);
        const uint64_t tiles = add_list(
            &used, adl_max((whole_tiles + most[1]) * sizeof(tile_job), oversized_bytes), 1);
        const uint64_t splits = add_list(&used, most[1], sizeof(bucket_split));
        const uint64_t splitters =
            add_list(&used, most[0], sizes->pair_bytes <= 4 ? 4 : sizeof(ordinal_t));
        each[0].buckets = add_list(&used, most[0], sizeof(listed_bucket));
        each[0].children = tiles;
        for (uint32_t number = 0; number <= levels->count; number++) {
            if (number) each[number].children = each[number - 1].buckets;
            each[number].table = tables[number % 2];
            each[number].parent_table = tables[(number + 1) % 2];
            each[number].tiles = tiles;
            each[number].splits = splits;
            each[number].splitters = splitters;
        }
    }
    levels->workspace_bytes = adl_max(used, used_by_segments);
}

/* For a child to outgrow its tile only rarely, it takes 17 samples if it should fill half, and 4 if
 * a quarter. */
static size_t wanted_samples(const adl_sort_sizes *sizes, sort_level common, uint32_t levels) {
    const size_t children = root_of(sizes->longest / common.sampled_length, levels) + 1;
    const size_t fill =
        adl_min(32 * (size_t)common.sampled_length / sizes->finish_tile, 16); /* 32nds */
    return children * (fill * fill / 15);
}

static adl_sort_levels levels_with(const adl_sort_sizes *sizes, uint32_t most_digits) {
    adl_sort_levels levels = {0};
    const sort_level common = common_level(sizes, most_digits);
    count_levels(sizes, common, &levels);
    for (uint32_t number = 0; number <= levels.count; number++) {
        levels.each[number] = common;
        levels.each[number].number = number;
    }
    if (levels.count) levels.samples = wanted_samples(sizes, common, levels.count);
    count_buckets(sizes, &levels);
    lay_out_workspace(sizes, &levels);
    return levels;
}

/* Tables are large beside narrow elements, which therefore get fewer digits: <adl/sort.h> bounds
 * the scratch. */
adl_sort_levels adl_plan_levels(const adl_sort_sizes *sizes) {
    uint32_t most_digits = (uint32_t)adl_min((1U << sizes->digit_bits) - 1, ADL_MOST_DIGITS);
    adl_sort_levels levels = levels_with(sizes, most_digits);
    while (levels.workspace_bytes > adl_workspace_bound(sizes) && most_digits > FEWEST_DIGITS) {
        most_digits -= most_digits / 8;
        const adl_sort_levels with_fewer = levels_with(sizes, most_digits);
        if (with_fewer.workspace_bytes < levels.workspace_bytes) levels = with_fewer;
    }
    return levels;
}
