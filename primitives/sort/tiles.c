#include "sort/tiles.h"

#include "common/check.h"
#include "sort/shapes.h"

enum {
    RADIX = 256,
    CONTROL_BYTES = 128 + 8 * RADIX * 8, /* a sort_control at its largest */
    WORDS_IN_SEGMENT = 3,
    WORDS_IN_RUN = 6,
    TINY = 192, /* up to here, comparing a segment's keys beats giving it a work-group */
    TINY_ITEMS = 8,
    MOST_RUNS = 1024,
    MOST_FUSED = 1 << 25,
    /* One work-group sorts this share of the input in about the time that all take for the whole.
     */
    LONGEST_SHARE = 192,
    REGISTERS_PER_UNIT = 65536
};

static bool has_segments(const adl_sort_job *job) {
    return job->segments.type || job->segment_length;
}

static size_t segment_count(const adl_sort_job *job) {
    return job->segments.type ? job->segments.count - 1
                              : adl_ceil_div(job->keys.count, job->segment_length);
}

static size_t pair_bytes(const adl_sort_job *job) {
    return adl_type_size(job->keys.type) + adl_type_size(job->values.type);
}

static uint32_t place_count(const adl_sort_job *job) {
    return (job->key.bit_count + 7) / 8;
}

static adl_type index_type(const adl_tile_sort *sort) {
    return sort->base.wide ? ADL_U64 : ADL_U32;
}

static const adl_sort_shapes *shapes_of(const adl_call *call, const adl_sort_job *job) {
    return adl_sort_shapes_for(call->tuning.row, pair_bytes(job));
}

static adl_program shaped_program(const adl_sort_job *job, const adl_tile_sort *sort,
                                  const char *source, adl_tile_shape shape) {
    adl_program program = sort->base;
    program.source = source;
    program.threads = shape.threads;
    program.registers = (uint32_t)adl_min(255, REGISTERS_PER_UNIT /
                                                   (shape.threads * shape.groups_per_unit) / 8 * 8);
    program.local_memory = (size_t)shape.threads * shape.items * pair_bytes(job);
    adl_define(&program, "ITEMS", shape.items);
    return program;
}

/* A program that includes tile.cl. `*tile` receives its tile's length. */
static adl_program pass_program(adl_call *call, const adl_sort_job *job, const adl_tile_sort *sort,
                                const char *source, adl_tile_shape shape, size_t *tile) {
    shape.items = adl_call_items(call, shape.items);
    *tile = (size_t)shape.threads * shape.items;
    adl_program program = shaped_program(job, sort, source, shape);
    program.local_memory += shape.threads / call->tuning.warp_size * RADIX * sizeof(uint32_t);
    return program;
}

/* How many groups of a shape the device holds at once. */
static size_t resident_groups(const adl_call *call, adl_tile_shape shape) {
    return (size_t)call->info->compute_units * shape.groups_per_unit;
}

static void plan_survey(adl_call *call, const adl_sort_job *job, adl_tile_sort *sort) {
    const bool nvidia = call->tuning.row == ADL_ROW_NVIDIA;
    const size_t counters = (size_t)job->key.size * RADIX;
    const size_t most_bytes = nvidia ? 128 << 10 : 16 << 10;
    size_t columns = adl_min(32, most_bytes / (counters * sizeof(uint32_t)));
    while (columns > 1 && !adl_call_holds(call, columns * counters * sizeof(uint32_t)))
        columns /= 2;

    adl_program program = sort->base;
    program.source = adl_sort_survey_cl;
    program.threads = nvidia && call->info->max_group_size >= 1024 ? 1024 : RADIX;
    adl_define(&program, "COLUMNS", columns);
    sort->count = adl_call_kernel(call, &program, "sort_count");
    sort->plan = adl_call_kernel(call, &program, "sort_plan");

    /* A group's counters are 32 bits, and the plan sums all groups' by itself. */
    const size_t longest = program.threads * (call->tuning.short_loops ? (size_t)2048 : 1 << 20);
    const size_t filling = adl_min(call->info->compute_units * (nvidia ? 1U : 4U), 1024);
    const size_t useful = adl_ceil_div(job->keys.count, (size_t)program.threads * 8);
    sort->counting_groups =
        adl_max(adl_min(filling, useful), adl_ceil_div(job->keys.count, longest));
    adl_call_scratch(call, &sort->digit_counts, ADL_U32, sort->counting_groups * counters);
}

/* Returns how many tiles `count` elements make. */
static size_t plan_sweep_in(adl_call *call, const adl_sort_job *job, adl_tile_sort *sort,
                            adl_tile_shape shape, size_t count) {
    size_t tile = 0;
    const adl_program program = pass_program(call, job, sort, adl_sort_sweep_cl, shape, &tile);
    sort->sweep = adl_call_kernel(call, &program, "sort_sweep");
    sort->sweeping_groups = adl_min(adl_ceil_div(count, tile), resident_groups(call, shape));
    return adl_ceil_div(count, tile);
}

static void plan_sweep(adl_call *call, const adl_sort_job *job, adl_tile_sort *sort) {
    const adl_sort_shapes *shapes = shapes_of(call, job);
    const size_t count = job->keys.count;
    const size_t small =
        resident_groups(call, shapes->pass) * shapes->pass.threads * shapes->pass.items / 2;
    size_t tiles = 0;
    if (count <= small || (call->flags & ADL_PREPARE)) {
        tiles = plan_sweep_in(call, job, sort, shapes->small_pass, adl_min(count, small));
    }
    if (count > small) tiles = adl_max(tiles, plan_sweep_in(call, job, sort, shapes->pass, count));
    const size_t state_bytes = tiles * RADIX * adl_type_size(index_type(sort));
    adl_call_scratch(call, &sort->states, ADL_RECORD(16), state_bytes / 16);
}

/* Each of `long_segments` segments may end in a short run. */
static void plan_runs(adl_call *call, const adl_sort_job *job, adl_tile_sort *sort,
                      size_t long_segments) {
    size_t tile = 0;
    const adl_program program =
        pass_program(call, job, sort, adl_sort_runs_cl, shapes_of(call, job)->pass, &tile);
    sort->count_runs = adl_call_kernel(call, &program, "sort_count_runs");
    sort->sum_runs = adl_call_kernel(call, &program, "sort_sum_runs");
    sort->scatter_runs = adl_call_kernel(call, &program, "sort_scatter_runs");

    const size_t tiles = adl_ceil_div(job->keys.count, tile);
    const size_t runs =
        adl_max(adl_min(tiles, MOST_RUNS), call->tuning.short_loops ? tiles / 32 : 1);
    sort->run_length = adl_max(adl_ceil_div(tiles, runs), 1) * tile;
    sort->run_room = runs + long_segments;
    adl_call_scratch(call, &sort->run_counts, index_type(sort), RADIX * (sort->run_room + 1));
}

static void plan_finish_in(adl_call *call, const adl_sort_job *job, adl_tile_sort *sort,
                           adl_tile_shape shape) {
    sort->longest_short = sort->longest_long = (size_t)shape.threads * shape.items;
    uint32_t origin_bits = 0;
    while ((sort->longest_short - 1) >> origin_bits) origin_bits++;

    adl_program program = shaped_program(job, sort, adl_sort_finish_cl, shape);
    adl_define(&program, "ORIGIN_BITS", origin_bits);
    sort->finish = adl_call_kernel(call, &program, "sort_finish");
}

static void plan_finish(adl_call *call, const adl_sort_job *job, adl_tile_sort *sort) {
    adl_tile_shape shape = shapes_of(call, job)->finish;
    shape.items = 2 * adl_call_items(call, shape.items / 2);
    plan_finish_in(call, job, sort, shape);
}

/* On NVIDIA, one group of the greatest size sorts a small input sooner than five launches would.
 * True if the input fits one. */
static bool plan_lone_group(adl_call *call, const adl_sort_job *job, adl_tile_sort *sort) {
    static const uint32_t lone_items[] = {6, 10, 18};
    enum { THREADS = 1024, BESIDE_TILE = 34 << 10 };
    if (call->tuning.warp != ADL_WARP_PTX || call->tuning.halvings) return false;
    for (size_t i = 0; i < sizeof lone_items / sizeof *lone_items; i++) {
        const size_t tile = (size_t)THREADS * lone_items[i];
        const bool fits = job->keys.count <= tile;
        if (!fits && !(call->flags & ADL_PREPARE)) continue;
        if (!adl_call_holds(call, tile * (pair_bytes(job) + sizeof(uint32_t)) + BESIDE_TILE)) break;
        plan_finish_in(call, job, sort, (adl_tile_shape){THREADS, lone_items[i], 1});
        if (fits) return true;
    }
    return false;
}

/* The least that a work-group is given by itself, however small the input. */
static size_t least_longest_long(const adl_call *call, const adl_tile_sort *sort) {
    return (call->tuning.short_loops ? 4 : 16) * sort->longest_short;
}

static void plan_long_segments(adl_call *call, const adl_sort_job *job, adl_tile_sort *sort) {
    size_t tile = 0;
    const adl_program program =
        pass_program(call, job, sort, adl_sort_long_cl, shapes_of(call, job)->long_pass, &tile);
    sort->long_segments = adl_call_kernel(call, &program, "sort_long_segments");
    sort->longest_long = adl_max(least_longest_long(call, sort),
                                 call->tuning.short_loops ? 0 : job->keys.count / LONGEST_SHARE);
    sort->long_room = job->keys.count / sort->longest_short;
}

/* `listed` short segments are known of. Splitting a long one adds at most two for each half of a
 * tile in it, and two more. */
static void plan_lists(adl_call *call, adl_tile_sort *sort, size_t listed) {
    sort->short_room = listed + 6 * (sort->long_room + 1);
    adl_call_scratch(call, &sort->lists, index_type(sort),
                     WORDS_IN_SEGMENT * (sort->short_room + sort->long_room));
    adl_call_scratch(call, &sort->control, ADL_U8, CONTROL_BYTES);
}

/* The distance between the probes that cut the buckets into segments. It leaves a tile some room
 * for the bucket that a probe falls in, and gives every compute unit work. */
static size_t widest_spacing(const adl_tile_sort *sort) {
    return sort->longest_short - sort->longest_short / 8;
}

static size_t probe_spacing(const adl_call *call, const adl_sort_job *job,
                            const adl_tile_sort *sort) {
    const size_t even = adl_ceil_div(job->keys.count, call->info->compute_units);
    return adl_min(adl_max(even, sort->finish.threads), widest_spacing(sort));
}

static void plan_whole(adl_call *call, const adl_sort_job *job, adl_tile_sort *sort) {
    plan_survey(call, job, sort);
    if (call->tuning.row == ADL_ROW_NVIDIA) {
        plan_sweep(call, job, sort);
    } else {
        plan_runs(call, job, sort, 0);
    }
    adl_program program = sort->base;
    program.source = adl_sort_cut_cl;
    program.threads = RADIX;
    sort->cut = adl_call_kernel(call, &program, "sort_cut");

    /* Up to here one digit's counts can show that every bucket is short, which saves a launch. */
    if (job->keys.count > RADIX * widest_spacing(sort) + RADIX * RADIX)
        plan_long_segments(call, job, sort);
    plan_lists(call, sort,
               2 * (job->keys.count / widest_spacing(sort) + call->info->compute_units + 1));
}

static size_t longest_possible(const adl_sort_job *job) {
    return job->segment_length ? adl_min(job->segment_length, job->keys.count) : job->keys.count;
}

static void plan_segments(adl_call *call, const adl_sort_job *job, adl_tile_sort *sort) {
    adl_program program = sort->base;
    program.source = adl_sort_segments_cl;
    program.threads = RADIX;
    adl_define(&program, "ITEMS", adl_call_items(call, TINY_ITEMS));
    adl_define(&program, "TINY", TINY);
    sort->plan_segments = adl_call_kernel(call, &program, "sort_plan_segments");
    sort->tiny_segments = adl_call_kernel(call, &program, "sort_tiny_segments");
    if (longest_possible(job) > sort->longest_short) plan_long_segments(call, job, sort);
    plan_lists(call, sort, adl_min(segment_count(job), job->keys.count / TINY));

    /* A smaller call has a lower bar for huge segments, and must find their kernels prepared. */
    if (longest_possible(job) <= least_longest_long(call, sort)) return;
    plan_runs(call, job, sort, job->keys.count / sort->longest_long + 1);
    adl_call_scratch(call, &sort->runs, index_type(sort), WORDS_IN_RUN * sort->run_room);
}

void adl_tile_sort_plan(adl_call *call, const adl_sort_job *job, adl_tile_sort *sort) {
    /* A look-back state spends two bits of its index on a mark. */
    *sort = (adl_tile_sort){.base.wide = adl_is_wide(2 * job->keys.count)};
    adl_define_sort_job(&sort->base, job);

    sort->in_one_launch = !has_segments(job) && plan_lone_group(call, job, sort);
    if (sort->in_one_launch) return;
    plan_finish(call, job, sort);
    sort->in_one_launch = !has_segments(job) && job->keys.count <= sort->longest_short;
    if (sort->in_one_launch) return;

    adl_call_scratch(call, &sort->spare_keys, job->keys.type, job->keys.count);
    if (job->values.type) {
        adl_call_scratch(call, &sort->spare_values, job->values.type, job->keys.count);
    }
    if (has_segments(job)) {
        plan_segments(call, job, sort);
    } else {
        plan_whole(call, job, sort);
    }
}

/* The arguments for the kernels' SORT_PARAMETERS, and for what nearly all of them take next. */
#define SORT_ARGS(job, sort)                                                                       \
    adl_arg_span((job)->keys), adl_arg_span((job)->keys_out), adl_arg_span((sort)->spare_keys),    \
        adl_arg_span((job)->values), adl_arg_span((job)->values_out),                              \
        adl_arg_span((sort)->spare_values), adl_arg_value(&(job)->key, sizeof(job)->key)
#define CONTROL_ARGS(job, sort)                                                                    \
    ADL_LENGTH_ARGS((job)->limit, (job)->keys.count), adl_arg_span((sort)->control)
#define LIST_ARGS(sort)                                                                            \
    adl_arg_span((sort)->lists), adl_arg_u32((uint32_t)(sort)->short_room),                        \
        adl_arg_u32((uint32_t)(sort)->long_room), adl_arg_u32((uint32_t)(sort)->longest_short)
#define RUN_LIST_ARGS(sort)                                                                        \
    adl_arg_span((sort)->runs), adl_arg_u32((uint32_t)(sort)->run_room),                           \
        adl_arg_u64((sort)->run_length)

static void launch_survey(adl_call *call, const adl_sort_job *job, const adl_tile_sort *sort) {
    adl_call_launch(call, sort->count, sort->counting_groups,
                    ADL_ARGS(adl_arg_span(job->keys), adl_arg_value(&job->key, sizeof job->key),
                             ADL_LENGTH_ARGS(job->limit, job->keys.count),
                             adl_arg_span(sort->digit_counts), adl_arg_span(sort->states),
                             adl_arg_u64(sort->states.count)));

    const bool in_place = adl_same_span(job->keys, job->keys_out) ||
                          (job->values.type && adl_same_span(job->values, job->values_out));
    /* Buckets scatter around their likely length. */
    const size_t bucket_goal = sort->longest_short - sort->longest_short / 32;
    adl_call_launch(call, sort->plan, 1,
                    ADL_ARGS(ADL_LENGTH_ARGS(job->limit, job->keys.count),
                             adl_arg_span(sort->digit_counts),
                             adl_arg_u32((uint32_t)sort->counting_groups),
                             adl_arg_span(sort->control), adl_arg_u32((uint32_t)bucket_goal),
                             adl_arg_u64(sort->longest_long), adl_arg_u32(in_place)));
}

static void launch_sweeps(adl_call *call, const adl_sort_job *job, const adl_tile_sort *sort) {
    /* Where launches hardly count, each pass has its own, and so its own line in a stopwatch. */
    const bool fused = call->tuning.warp == ADL_WARP_PTX && job->keys.count <= MOST_FUSED;
    const uint32_t at_once = fused ? place_count(job) : 1;
    for (uint32_t step = 0; step < place_count(job); step += at_once) {
        adl_call_launch(call, sort->sweep, sort->sweeping_groups,
                        ADL_ARGS(SORT_ARGS(job, sort), CONTROL_ARGS(job, sort),
                                 adl_arg_span(sort->states), adl_arg_u32(step),
                                 adl_arg_u32(step + at_once)));
    }
}

static void launch_runs(adl_call *call, const adl_sort_job *job, const adl_tile_sort *sort,
                        uint32_t steps) {
    enum { SORT_ARG_COUNT = 7 };
    for (uint32_t step = 0; step < steps; step++) {
        const adl_arg args[] = {SORT_ARGS(job, sort), CONTROL_ARGS(job, sort), adl_arg_u32(step),
                                RUN_LIST_ARGS(sort), adl_arg_span(sort->run_counts)};
        const size_t count = sizeof args / sizeof *args;
        adl_call_launch(call, sort->count_runs, sort->run_room, args, count);
        adl_call_launch(call, sort->sum_runs, RADIX, args + SORT_ARG_COUNT, count - SORT_ARG_COUNT);
        adl_call_launch(call, sort->scatter_runs, sort->run_room, args, count);
    }
}

/* Many more groups than fit at once, so that the device evens out segments of any lengths. */
static void launch_on_list(adl_call *call, const adl_sort_job *job, const adl_tile_sort *sort,
                           adl_step step, adl_tile_shape shape, size_t room) {
    const size_t plenty = call->tuning.short_loops ? room : 8 * resident_groups(call, shape);
    adl_call_launch(call, step, adl_min(room, plenty),
                    ADL_ARGS(SORT_ARGS(job, sort), CONTROL_ARGS(job, sort), LIST_ARGS(sort)));
}

static void launch_finish(adl_call *call, const adl_sort_job *job, const adl_tile_sort *sort) {
    const adl_sort_shapes *shapes = shapes_of(call, job);
    if (sort->long_room) {
        launch_on_list(call, job, sort, sort->long_segments, shapes->long_pass, sort->long_room);
    }
    launch_on_list(call, job, sort, sort->finish, shapes->finish, adl_max(sort->short_room, 1));
}

static void launch_whole(adl_call *call, const adl_sort_job *job, const adl_tile_sort *sort) {
    launch_survey(call, job, sort);
    if (call->tuning.row == ADL_ROW_NVIDIA) {
        launch_sweeps(call, job, sort);
    } else {
        launch_runs(call, job, sort, place_count(job));
    }
    const size_t spacing = probe_spacing(call, job, sort);
    const size_t probes = adl_ceil_div(job->keys.count, spacing);
    const size_t probing = adl_ceil_div(probes, sort->cut.threads / 2 - 1);
    const size_t copying = adl_min(adl_ceil_div(job->keys.count, (size_t)sort->cut.threads * 8),
                                   (size_t)call->info->compute_units * 8);
    adl_call_launch(call, sort->cut, adl_max(probing, copying),
                    ADL_ARGS(SORT_ARGS(job, sort), CONTROL_ARGS(job, sort), LIST_ARGS(sort),
                             adl_arg_u32((uint32_t)spacing)));
    launch_finish(call, job, sort);
}

static void launch_segments(adl_call *call, const adl_sort_job *job, const adl_tile_sort *sort) {
    const size_t count = segment_count(job);
    const size_t longest = longest_possible(job);
    const size_t even = adl_ceil_div(count, (size_t)call->info->compute_units * 8);
    const size_t batch = adl_min(adl_max(even, 1), call->tuning.short_loops ? 64 : RADIX);

    adl_call_launch(
        call, sort->plan_segments, 1,
        ADL_ARGS(adl_arg_value(&job->key, sizeof job->key), adl_arg_span(sort->control)));
    adl_call_launch(call, sort->tiny_segments, adl_ceil_div(count, batch),
                    ADL_ARGS(SORT_ARGS(job, sort), CONTROL_ARGS(job, sort),
                             ADL_INDICES_ARGS(job->segments), adl_arg_u64(longest),
                             adl_arg_u64(count), adl_arg_u32((uint32_t)batch), LIST_ARGS(sort),
                             adl_arg_u64(sort->longest_long), RUN_LIST_ARGS(sort)));
    if (longest > TINY) launch_finish(call, job, sort);
    if (longest > sort->longest_long) {
        launch_runs(call, job, sort, place_count(job) + place_count(job) % 2);
    }
}

void adl_tile_sort_launch(adl_call *call, const adl_sort_job *job, const adl_tile_sort *sort) {
    if (sort->in_one_launch) {
        launch_finish(call, job, sort);
    } else if (has_segments(job)) {
        launch_segments(call, job, sort);
    } else {
        launch_whole(call, job, sort);
    }
}
