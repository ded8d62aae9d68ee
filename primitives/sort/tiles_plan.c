/* Chooses the tile sort's kernels, grids and scratch, from the count and the types alone. */
#include "common/check.h"
#include "sort/tiles.h"

enum {
    MOST_REGISTERS = 255,
    TINY_THREADS = 256,
    TINY_ITEMS = 8,
    SEGMENT_TILE = 4096,
    FEWEST_DIGIT_BITS = 6
};

typedef struct planner {
    adl_call *call;
    const adl_sort_job *job;
    adl_tile_sort *sort;
    const adl_sort_tuning *tuning;
    const adl_sort_shapes *shapes;
    adl_sort_sizes sizes;
    bool plain_integers, bare_keys;
} planner;

static bool preparing(const planner *at) {
    return at->call->flags & ADL_PREPARE;
}

static uint32_t tile_of(adl_tile_shape shape) {
    return shape.threads * shape.items;
}

static size_t resident_groups(const planner *at, adl_tile_shape shape) {
    return (size_t)at->call->info->compute_units * shape.groups_per_unit;
}

static adl_program program_of(const planner *at, const char *source, adl_tile_shape shape) {
    const size_t registers =
        at->call->tuning.registers_per_unit / (shape.threads * shape.groups_per_unit);
    adl_program program = {.source = source,
                           .threads = shape.threads,
                           .registers = (uint32_t)adl_min(registers / 8 * 8, MOST_REGISTERS),
                           .wide = adl_is_wide(at->sizes.count)};
    adl_define_sort_job(&program, at->job);
    adl_define(&program, "ITEMS", shape.items);
    adl_define(&program, "PLAIN_INTEGERS", at->plain_integers);
    adl_define(&program, "BARE_KEYS", at->bare_keys);
    return program;
}

/* Many more groups than fit at once, so that the device evens out work of any lengths. Where loops
 * must be short, a group for each piece of work. */
static adl_sort_kernel kernel_of(const planner *at, const adl_program *program, const char *name,
                                 adl_tile_shape shape) {
    const bool loops = at->call->tuning.longest_loop == ADL_ANY_LENGTH;
    return (adl_sort_kernel){adl_call_kernel(at->call, program, name),
                             loops ? 8 * resident_groups(at, shape) : SIZE_MAX,
                             (uint32_t)resident_groups(at, shape)};
}

static size_t index_bytes(const planner *at) {
    return adl_is_wide(at->sizes.count) ? sizeof(uint64_t) : sizeof(uint32_t);
}

/* What a pass has beside its tile: each warp's counters, and a little more. */
static size_t counter_bytes(const planner *at, adl_tile_shape shape) {
    const size_t warps = shape.threads / at->call->tuning.warp_size;
    const size_t copies = at->call->tuning.warp == ADL_WARP_LOCAL ? 2 : 1;
    return (warps * copies + 2) * sizeof(uint32_t) << at->sizes.digit_bits;
}

static size_t pass_bytes(const planner *at, adl_tile_shape shape) {
    return tile_of(shape) * adl_max(at->sizes.pair_bytes, index_bytes(at)) +
           counter_bytes(at, shape);
}

/* Sorting a tile whole takes a tag and about a bin beside each element. */
static size_t short_bytes(const planner *at, adl_tile_shape shape, size_t element_bytes) {
    const size_t bins = (size_t)BIN_VECTORS_FOR(shape.items) * 4 * sizeof(uint32_t);
    const size_t sums = at->call->tuning.warp == ADL_WARP_LOCAL ? 12 : 4;
    return tile_of(shape) * (element_bytes + index_bytes(at)) + shape.threads * (bins + sums);
}

/* A group takes more local memory than the device reports only if that leaves room for a second,
 * which computes while the first waits. */
static bool has_room(const planner *at, adl_tile_shape shape, size_t bytes) {
    const size_t groups =
        bytes > at->call->info->local_memory ? adl_min(shape.groups_per_unit, 2) : 1;
    return bytes <= at->tuning->most_local_memory && adl_call_holds(at->call, groups * bytes);
}

static adl_tile_shape fitted_pass(const planner *at, adl_tile_shape shape) {
    const uint32_t wanted = shape.items = adl_call_items(at->call, shape.items);
    while (shape.items > 1 && !has_room(at, shape, pass_bytes(at, shape))) shape.items--;
    adl_call_note_halvings(at->call, shape.items < wanted);
    return shape;
}

static adl_tile_shape fitted_short(const planner *at, adl_tile_shape shape, size_t element_bytes,
                                   size_t more_bytes) {
    shape.items = 2 * adl_call_items(at->call, shape.items / 2);
    while (shape.items > 2 &&
           !has_room(at, shape, short_bytes(at, shape, element_bytes) + more_bytes))
        shape.items -= 2;
    return shape;
}

static size_t staged_bytes(const planner *at) {
    return at->bare_keys && at->sizes.pair_bytes <= 4 ? 0 : at->sizes.pair_bytes;
}

/* A group that has a compute unit to itself may use more bins, where it has one for two keys. */
static adl_sort_kernel whole_kernel(const planner *at, adl_tile_shape shape) {
    adl_program program = program_of(at, adl_sort_whole_cl, shape);
    const uint32_t vectors = BIN_VECTORS_FOR(shape.items);
    const size_t two_more = (size_t)shape.threads * 2 * 4 * sizeof(uint32_t);
    if (shape.groups_per_unit == 1 && shape.items >= 2 * 4 * vectors &&
        has_room(at, shape, short_bytes(at, shape, staged_bytes(at)) + two_more))
        adl_define(&program, "BIN_VECTORS", vectors + 2);
    return kernel_of(at, &program, "sort_whole", shape);
}

/* True if the input fits. Preparing builds the kernel anyway, for a smaller call. */
static bool plan_whole_input_in(const planner *at, adl_tile_shape shape) {
    const bool fits = at->sizes.count <= tile_of(shape);
    if (!(fits || preparing(at))) return false;
    at->sort->whole_input = whole_kernel(at, shape);
    at->sort->whole_input.groups = fits;
    return fits;
}

static bool plan_whole_input(const planner *at, adl_tile_shape finish) {
    const adl_tile_shape *shapes = at->tuning->whole_input;
    for (size_t i = 0; i < ADL_SORT_WHOLE_SHAPES && shapes[i].threads && !at->call->halvings; i++) {
        if (at->sizes.count > tile_of(shapes[i]) && !preparing(at)) continue;
        if (!has_room(at, shapes[i], short_bytes(at, shapes[i], staged_bytes(at)))) break;
        if (plan_whole_input_in(at, shapes[i])) return true;
    }
    return plan_whole_input_in(at, finish);
}

static void plan_segments(planner *at, adl_tile_shape finish) {
    const adl_sort_job *job = at->job;
    adl_tile_sort *sort = at->sort;
    adl_sort_sizes *sizes = &at->sizes;
    sort->segment_length = adl_min(job->segment_length, sizes->count);
    sort->segment_count = job->segment_length ? adl_ceil_div(sizes->count, job->segment_length)
                                              : job->segments.count - 1;
    sizes->segments = sort->segment_count;
    sizes->longest = job->segment_length ? sort->segment_length : sizes->count;

    /* Up to this length, comparing a segment's keys beats giving it a work-group. For bare bytes it
     * is longer, so that the lists stay within the bound on scratch. */
    sizes->tiny_tile = sizes->pair_bytes == 1 ? 256 : 160;
    const size_t even =
        adl_ceil_div(sort->segment_count, (size_t)at->call->info->compute_units * 8);
    sort->segment_batch = adl_min(even, adl_min(TINY_THREADS, at->call->tuning.longest_loop / 64));
    const adl_tile_shape tiny = {TINY_THREADS, adl_call_items(at->call, TINY_ITEMS), 1};
    adl_program program = program_of(at, adl_sort_segments_cl, tiny);
    program.registers = 0;
    adl_define(&program, "TINY", sizes->tiny_tile);
    sort->clear_counters = kernel_of(at, &program, "sort_clear_counters", tiny);
    sort->tiny_segments = kernel_of(at, &program, "sort_tiny_segments", tiny);
    sort->tiny_segments.groups = adl_ceil_div(sort->segment_count, sort->segment_batch);

    /* A segment costs its tile's time however short it is, so there are two sizes. */
    const adl_tile_shape small = at->tuning->small_segment;
    if (sizes->longest > sizes->tiny_tile && tile_of(finish) > 2 * tile_of(small)) {
        sizes->small_tile = tile_of(small);
        sort->whole_segments[SMALL_LIST] = whole_kernel(at, small);
    }
    if (sizes->longest > adl_max(sizes->tiny_tile, sizes->small_tile)) {
        sort->whole_segments[SHORT_LIST] = whole_kernel(at, finish);
    }
}

static void plan_partition(planner *at, adl_tile_shape shape) {
    adl_program program = program_of(at, adl_sort_partition_cl, shape);
    adl_define(&program, "DIGIT_BITS", at->sizes.digit_bits);
    at->sort->partition = kernel_of(at, &program, "sort_partition", shape);
    at->sizes.pass_tile = tile_of(shape);
}

/* Long tiles make long strips, but too few of them leave the device idle. The counters get
 * no more than half of the local memory. */
static void choose_partition(planner *at) {
    const adl_tile_shape small = at->shapes->small_pass;
    while (at->sizes.digit_bits > FEWEST_DIGIT_BITS &&
           !has_room(at, small, 2 * counter_bytes(at, small)))
        at->sizes.digit_bits--;

    const adl_tile_shape large = at->shapes->pass;
    const bool is_small = at->sizes.count <= resident_groups(at, large) * tile_of(large) / 3 ||
                          at->sizes.longest <= 2 * (size_t)tile_of(large);
    if (is_small || preparing(at)) plan_partition(at, fitted_pass(at, small));
    if (!is_small) plan_partition(at, fitted_pass(at, large));
}

static void plan_survey(const planner *at, adl_tile_shape shape) {
    adl_sort_job keys_only = *at->job;
    keys_only.values = ADL_ABSENT;
    planner surveyor = *at;
    surveyor.job = &keys_only;

    const size_t staged = at->job->key.size <= sizeof(uint32_t) ? 0 : sizeof(uint64_t);
    const size_t fitting = (2 * sizeof(ordinal_t) + sizeof(uint32_t)) << at->sizes.digit_bits;
    shape = fitted_short(at, shape, staged, fitting);
    adl_program program = program_of(&surveyor, adl_sort_survey_cl, shape);
    adl_define(&program, "SAMPLES_PER_CHILD", ADL_SAMPLES_PER_CHILD);
    adl_define(&program, "DIGIT_BITS", at->sizes.digit_bits);
    at->sort->survey = kernel_of(at, &program, "sort_survey", shape);
}

/* A smaller sample is the quicker to take, while it has enough keys for each child. The largest is
 * for a single level, whose one survey has the device to itself. */
static void choose_survey(const planner *at) {
    const adl_sort_levels *levels = &at->sort->levels;
    const adl_tile_shape *shape = at->tuning->survey, *last = shape + ADL_SORT_SURVEYS - 1;
    for (; shape < last && shape[1].threads; shape++) {
        const bool suffices =
            tile_of(*shape) >= levels->samples || (shape + 1 == last && levels->count > 1);
        if (preparing(at)) {
            plan_survey(at, *shape);
        } else if (suffices) {
            break;
        }
    }
    plan_survey(at, *shape);
}

static void plan_comparing(planner *at) {
    adl_tile_sort *sort = at->sort;
    const adl_tile_shape shape = at->tuning->compare;
    const size_t resident = resident_groups(at, shape);
    adl_program program = program_of(at, adl_sort_oversized_cl, shape);
    sort->merge_oversized = kernel_of(at, &program, "sort_merge_oversized", shape);
    if (sort->merge_oversized.groups != SIZE_MAX) sort->merge_oversized.groups = resident;
    if (at->sizes.segments || at->sizes.count < at->tuning->least_checked_count) return;

    const size_t most_each = (size_t)shape.threads * at->call->tuning.longest_loop;
    at->sizes.checking_groups = adl_max(resident, adl_ceil_div(at->sizes.count, most_each));
    program.source = adl_sort_order_cl;
    sort->check_order = kernel_of(at, &program, "sort_check_order", shape);
    sort->reverse = kernel_of(at, &program, "sort_reverse", shape);
    sort->check_order.groups = sort->reverse.groups = at->sizes.checking_groups;
}

static adl_sort_levels levels_ending_in(const planner *at, adl_tile_shape finish) {
    adl_sort_sizes sizes = at->sizes;
    sizes.finish_tile = tile_of(finish);
    sizes.finishing_groups = resident_groups(at, finish);
    return adl_plan_levels(&sizes);
}

static void plan_finish(const planner *at, adl_tile_shape shape) {
    const adl_program program = program_of(at, adl_sort_finish_cl, shape);
    at->sort->finish = kernel_of(at, &program, "sort_finish", shape);
    at->sort->finish_tile = tile_of(shape);
}

/* A longer finish is slower, but may save a level. While two of its groups fit a compute unit, it
 * is also better than too few samples for each child. A smaller call may choose any of them. */
static void choose_finish(const planner *at, adl_tile_shape chosen) {
    adl_sort_levels *levels = &at->sort->levels;
    *levels = levels_ending_in(at, chosen);
    const adl_tile_shape *shapes = at->shapes->finish;
    const size_t usual_sample = tile_of(at->tuning->survey[1]);
    for (size_t i = 1; i < ADL_SORT_FINISHES && shapes[i].threads && !at->sizes.segments; i++) {
        const bool lacks_samples = levels->samples > usual_sample + usual_sample / 4;
        if (levels->count == 1 && !lacks_samples && !preparing(at)) break;
        const adl_tile_shape longer = fitted_short(at, shapes[i], staged_bytes(at), 0);
        const adl_sort_levels others = levels_ending_in(at, longer);
        if (preparing(at)) {
            plan_finish(at, longer);
        } else if (others.count < levels->count || (lacks_samples && longer.groups_per_unit > 1)) {
            *levels = others;
            chosen = longer;
        }
    }
    plan_finish(at, chosen);
}

static void plan_levels(planner *at, adl_tile_shape finish) {
    const adl_sort_job *job = at->job;
    adl_tile_sort *sort = at->sort;
    adl_call_scratch(at->call, &sort->spare_keys, job->keys.type, job->keys.count);
    if (adl_span_present(job->values)) {
        adl_call_scratch(at->call, &sort->spare_values, job->values.type, job->keys.count);
    }
    choose_partition(at);
    plan_comparing(at);
    choose_finish(at, finish);
    choose_survey(at);

    /* Unless offsets decide it, the work is known well enough to give each piece a group. */
    if (adl_span_present(job->segments)) return;
    const size_t buckets = at->sizes.count / sort->levels.each[0].linear_length;
    sort->partition.groups = SIZE_MAX;
    sort->finish.groups = adl_max(sort->finish.groups, buckets + buckets / 32);
}

void adl_tile_sort_plan(adl_call *call, const adl_sort_job *job, adl_tile_sort *sort) {
    const size_t count = job->keys.count;
    const size_t pair_bytes = adl_type_size(job->keys.type) + adl_type_size(job->values.type);
    planner at = {call, job, sort, &call->tuning.sort, call->tuning.sort.shapes};
    at.sizes = (adl_sort_sizes){.count = count,
                                .pair_bytes = pair_bytes,
                                .longest = count,
                                .digit_bits = at.tuning->digit_bits};
    at.plain_integers =
        !adl_type_is_float(job->key.type) && job->key.bit_count == 8 * job->key.stride;
    at.bare_keys = at.plain_integers && !adl_span_present(job->values);
    while (at.shapes->bytes < pair_bytes) at.shapes++;

    *sort = (adl_tile_sort){0};
    /* A segment that fits a tile needs no level, so segments get a longer one. */
    const bool segmented = adl_span_present(job->segments) || job->segment_length;
    const adl_tile_shape *shape = at.shapes->finish;
    if (segmented && shape[1].threads && tile_of(*shape) < SEGMENT_TILE) shape++;
    const adl_tile_shape finish = fitted_short(&at, *shape, staged_bytes(&at), 0);
    if (segmented) {
        if (!job->segment_length && job->segments.count < 2) return;
        plan_segments(&at, finish);
    } else if (plan_whole_input(&at, finish)) {
        return;
    }

    const bool has_levels = at.sizes.longest > tile_of(finish);
    if (has_levels) {
        plan_levels(&at, finish);
    } else {
        sort->levels = levels_ending_in(&at, finish);
    }
    /* Fewer elements can need a larger workspace. */
    const size_t prepared = has_levels && preparing(&at) ? adl_workspace_bound(&at.sizes) : 0;
    adl_call_scratch(call, &sort->workspace, ADL_U8,
                     adl_max(sort->levels.workspace_bytes, prepared));
}
