#include "histogram/count.h"

#include "common/check.h"
#include "move.h"
#include "transform.h"

enum {
    MOST_SHRINKING = 4,     /* of a shape's local memory */
    LEAST_CHUNK = 8192,     /* samples */
    LEAST_ITEMS = 16,       /* samples for a work-item */
    SEARCH_TURNS = 16,      /* that a loop may spend on one sample */
    LONGEST_CHUNK = 1 << 30 /* leaves a group's indices and plain counts in 32 bits */
};

static size_t sum_size_of(const adl_histogram_job *job) {
    return adl_span_present(job->weights) ? adl_type_size(job->counts.type) : sizeof(uint32_t);
}

/* The smallest shape with this much local memory, or else the largest that the device holds. */
static adl_histogram_shape choose_shape(adl_call *call, size_t wanted) {
    const adl_histogram_shape *shapes = call->tuning.histogram.shapes;
    size_t at = 0;
    while (shapes[at].local_memory < wanted && at + 1 < ADL_HISTOGRAM_SHAPES &&
           shapes[at + 1].local_memory && adl_call_holds(call, shapes[at + 1].local_memory)) {
        at++;
    }
    adl_histogram_shape shape = shapes[at];
    shape.tile.threads = adl_call_items(call, shape.tile.threads);
    shape.local_memory = shape.local_memory / MOST_SHRINKING * adl_call_items(call, MOST_SHRINKING);
    return shape;
}

/* How the slots meet local memory: see kernels/histogram/tally.cl. */
typedef struct tally_scheme {
    adl_histogram_shape shape;
    uint32_t tallies, slices, slice_length, columns;
    bool claimed, owned, has_twin;
} tally_scheme;

static size_t count_samples(const adl_histogram_job *job) {
    return job->samples.count * (job->sample.stride != job->sample.size ? job->channels : 1);
}

/* With a twin of the counts in scratch, each core reads only half of the samples. The twin must be
 * worth adding up, and fit beside the thresholds within the bound on scratch and the caller's. */
static bool repays_twin(const adl_call *call, const adl_histogram_job *job) {
    const size_t slots = job->counts.count;
    return count_samples(job) >= slots && !adl_span_present(job->limit) &&
           adl_type_size(job->counts.type) == 4 && job->sample.size <= 4 &&
           adl_scratch_allowed(call->device) >= 8 * slots + 1024;
}

/* A slice for each core that has enough to do. */
static tally_scheme own_slices(const adl_call *call, const adl_histogram_job *job,
                               adl_histogram_shape shape, uint32_t slots) {
    const size_t groups =
        adl_max(adl_min(call->info->compute_units, count_samples(job) / LEAST_CHUNK), 1);
    const bool has_twin = groups % 2 == 0 && repays_twin(call, job);
    const uint32_t length = (uint32_t)adl_ceil_div(slots, groups >> has_twin);
    return (tally_scheme){shape,
                          .tallies = 1,
                          .slices = (uint32_t)adl_ceil_div(slots, length),
                          .slice_length = length,
                          .columns = 1,
                          .owned = true,
                          .has_twin = has_twin};
}

static tally_scheme choose_scheme(adl_call *call, const adl_histogram_job *job) {
    const adl_histogram_tuning *tuning = &call->tuning.histogram;
    const bool bytes = job->sample.size == 1;
    const uint32_t slots = job->channels * (bytes ? 256 : job->bins.count);
    const size_t sum_size = sum_size_of(job);

    /* With samples of one byte, collisions set the speed, so ask for room for every column. */
    tally_scheme scheme = {
        .shape = choose_shape(call, slots * sum_size * (bytes ? tuning->most_columns : 1)),
        .columns = 1};
    scheme.tallies = (uint32_t)(scheme.shape.local_memory / sum_size);
    scheme.slices = (uint32_t)adl_ceil_div(slots, scheme.tallies);
    /* Every slice reads all the samples. With as many slices as cores, it is less work for each
     * core to own one, and count it without atomics. */
    const bool may_own =
        !bytes && call->tuning.row == ADL_ROW_CPU && call->tuning.longest_loop == ADL_ANY_LENGTH;
    if (may_own && scheme.slices > 1 &&
        (scheme.slices >= call->info->compute_units || scheme.slices > tuning->most_slices)) {
        return own_slices(call, job, scheme.shape, slots);
    }
    if (scheme.slices > tuning->most_slices) {
        const adl_histogram_shape shape = choose_shape(call, 0);
        const uint32_t tallies = (uint32_t)(shape.local_memory / sum_size / 2);
        return (tally_scheme){shape,        tallies,        .slices = 1, .slice_length = tallies,
                              .columns = 1, .claimed = true};
    }
    scheme.slice_length = (uint32_t)adl_ceil_div(slots, scheme.slices);
    while (scheme.columns < tuning->most_columns && 2 * scheme.columns * slots <= scheme.tallies) {
        scheme.columns *= 2;
    }
    return scheme;
}

/* Enough chunks to fill the device once, but none so short that its group spends more time on
 * clearing its tallies, and adding them to the counts, than on the samples. */
static uint32_t count_chunks(const adl_call *call, const adl_histogram_job *job,
                             const tally_scheme *scheme) {
    const size_t threads = scheme->shape.tile.threads;
    const size_t samples = count_samples(job);
    if (scheme->owned) return (uint32_t)adl_ceil_div(samples, LONGEST_CHUNK) << scheme->has_twin;
    const size_t shortest =
        adl_max(adl_max(LEAST_CHUNK, threads * LEAST_ITEMS), scheme->slice_length);
    const size_t longest =
        adl_min(threads * (call->tuning.longest_loop / SEARCH_TURNS), LONGEST_CHUNK);
    const size_t resident = (size_t)call->info->compute_units * scheme->shape.tile.groups_per_unit;
    const size_t wanted = adl_min(resident / scheme->slices, samples / shortest);
    return (uint32_t)adl_max(wanted, adl_ceil_div(samples, longest));
}

static void define_tallies(const adl_call *call, const adl_histogram_job *job,
                           const tally_scheme *scheme, adl_program *program) {
    const bool cheap_collisions = call->tuning.histogram.cheap_collisions && !scheme->claimed &&
                                  !adl_span_present(job->weights);
    const bool has_all_columns = job->sample.size == 1 && scheme->columns == BANKS;
    const size_t padded_size =
        (scheme->tallies + scheme->tallies / BANKS + BANKS) * sum_size_of(job);
    adl_define(program, "TALLIES", scheme->tallies);
    adl_define(program, "CLAIMED", scheme->claimed);
    adl_define(program, "OWNED", scheme->owned);
    adl_define(program, "CHANNELS", job->channels);
    adl_define(program, "PADDED", cheap_collisions && adl_call_holds(call, padded_size));
    adl_define(program, "MERGES_RUNS", !cheap_collisions && !has_all_columns);
}

static void define_sums(adl_program *program, const adl_histogram_job *job) {
    adl_define(program, "SUM_BYTES", sum_size_of(job));
    adl_define(program, "SUM_IS_FLOAT", adl_type_is_float(job->counts.type));
    if (!adl_span_present(job->weights)) return;
    /* Integers wrap alike whatever their sign, which matters only when they are widened. */
    const bool narrow = adl_type_size(job->weights.type) < sum_size_of(job);
    const char *type = !narrow                        ? "sum_t"
                       : job->weights.type == ADL_F32 ? "float"
                       : job->weights.type == ADL_I32 ? "int"
                                                      : "uint";
    adl_define_text(program, "WEIGHT_TYPE", type);
}

static adl_step build_count(adl_call *call, adl_program program, bool no_table) {
    adl_define(&program, "NO_TABLE", no_table);
    return adl_call_kernel(call, &program, "count_samples");
}

static adl_transform_job adding_twin(const adl_histogram_job *job, const adl_histogram_plan *plan) {
    return (adl_transform_job){{job->counts, plan->twin}, 2, job->counts, .expression = "a + b"};
}

void adl_plan_histogram(adl_call *call, const adl_histogram_job *job, adl_histogram_plan *plan) {
    plan->clear = adl_plan_fill(call);
    const tally_scheme scheme = choose_scheme(call, job);
    plan->layout = (count_layout){count_chunks(call, job, &scheme), scheme.slices,
                                  scheme.slice_length, scheme.columns};
    plan->groups =
        (size_t)(scheme.owned ? 1U + scheme.has_twin : plan->layout.chunks) * scheme.slices;
    plan->twin = ADL_ABSENT;
    if (scheme.has_twin) {
        adl_call_scratch(call, &plan->twin, job->counts.type, job->counts.count);
        const adl_transform_job adding = adding_twin(job, plan);
        adl_plan_transform(call, &adding, &plan->add_twin);
    }

    adl_program program = {.source = adl_histogram_count_cl,
                           .threads = scheme.shape.tile.threads,
                           .registers = scheme.shape.registers};
    adl_plan_bins(call, &job->bins, &job->sample, count_samples(job), &plan->bins, &program);
    define_tallies(call, job, &scheme, &program);
    define_sums(&program, job);
    adl_define(&program, "ITEMS", scheme.shape.tile.items);
    /* The same call on fewer samples must not have to build. */
    if (plan->bins.table_is_optional && call->flags & ADL_PREPARE) build_count(call, program, true);
    plan->count = build_count(call, program, plan->bins.table_is_optional && !plan->bins.has_table);
}

void adl_launch_histogram(adl_call *call, const adl_histogram_job *job,
                          const adl_histogram_plan *plan) {
    if (!job->accumulates) adl_launch_clear(call, plan->clear, job->counts, ADL_ABSENT);
    adl_launch_thresholds(call, &job->bins, &plan->bins);
    adl_call_launch(
        call, plan->count, plan->groups,
        ADL_ARGS(adl_arg_span(job->samples), adl_arg_value(&job->sample, sizeof job->sample),
                 ADL_LENGTH_ARGS(job->limit, job->samples.count), adl_arg_span(job->weights),
                 adl_arg_value(&plan->bins.rule, sizeof plan->bins.rule),
                 adl_arg_span(plan->bins.thresholds), adl_arg_span(job->bins.edges),
                 adl_arg_value(&plan->bins.edges, sizeof plan->bins.edges),
                 adl_arg_span(job->counts), adl_arg_u32(adl_type_size(job->counts.type) == 8),
                 adl_arg_span(plan->twin), adl_arg_value(&plan->layout, sizeof plan->layout)));
    const adl_transform_job adding = adding_twin(job, plan);
    if (plan->twin.count) adl_launch_transform(call, &adding, &plan->add_twin);
}
