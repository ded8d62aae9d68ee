#include "histogram/count.h"

#include "common/check.h"

typedef struct count_shape {
    uint32_t local_memory, threads, items, groups_per_unit;
} count_shape;

enum { SHAPES = 3 };

/* By row, from the least local memory to the most. */
static const struct {
    count_shape shapes[SHAPES];
    uint32_t most_columns, most_slices;
} rows[ADL_ROW_COUNT] = {
    [ADL_ROW_NVIDIA] = {{{32 << 10, 256, 4, 4}, {64 << 10, 512, 4, 2}, {128 << 10, 1024, 4, 1}},
                        32,
                        8},
    [ADL_ROW_GPU] = {{{32 << 10, 256, 4, 4}, {64 << 10, 256, 4, 2}}, 32, 8},
    [ADL_ROW_CPU] = {{{32 << 10, 1, 1, 4}, {512 << 10, 1, 1, 2}}, 4, 2},
};

enum {
    LONG_CHUNK = 1 << 30,           /* leaves a group's indices and tallies in 32 bits */
    SHORT_RUN = ADL_SHORT_RUN / 16, /* leaves each sample the turns of a binary search */
    LEAST_RUN = 16,
    LEAST_CHUNK = 8192
};

static size_t slots_of(const adl_count_job *job) {
    return (size_t)job->channels * (job->sample.size == 1 ? 256 : job->bins.count);
}

/* A chunk is too short to overflow plain counts of 32 bits. */
static size_t sum_size_of(const adl_count_job *job) {
    return adl_span_present(job->weights) ? adl_type_size(job->counts.type) : sizeof(uint32_t);
}

/* The smallest shape with this much local memory, or else the largest that the device holds. */
static count_shape choose_shape(const adl_call *call, size_t wanted) {
    const count_shape *shapes = rows[call->tuning.row].shapes;
    size_t at = 0;
    while (shapes[at].local_memory < wanted && at + 1 < SHAPES && shapes[at + 1].local_memory &&
           !call->tuning.short_loops && adl_call_holds(call, shapes[at + 1].local_memory)) {
        at++;
    }
    return shapes[at];
}

/* Enough chunks to fill the device once, if each is then worth its group's clearing and spilling.
 */
static uint32_t count_chunks(const adl_call *call, const adl_count_job *job, count_shape shape,
                             adl_count_layout layout) {
    const bool records = job->sample.stride != job->sample.size;
    const size_t samples = job->samples.count * (records ? job->channels : 1);
    const size_t shortest =
        adl_max(adl_max(LEAST_CHUNK, (size_t)shape.threads * LEAST_RUN), layout.slice_length);
    const size_t longest = call->tuning.short_loops ? shape.threads * SHORT_RUN : LONG_CHUNK;
    const size_t resident = (size_t)call->info->compute_units * shape.groups_per_unit;
    const size_t wanted = adl_min(resident / layout.slices, samples / shortest);
    return (uint32_t)adl_max(wanted, adl_ceil_div(samples, longest));
}

static void define_sums(adl_program *program, const adl_count_job *job) {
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

void adl_plan_count(adl_call *call, const adl_count_job *job, adl_count_plan *plan) {
    const uint32_t most_columns = rows[call->tuning.row].most_columns;
    const size_t slots = slots_of(job);
    const size_t sum_size = sum_size_of(job);

    /* Bytes come so fast that they need all their columns. */
    count_shape shape =
        choose_shape(call, slots * sum_size * (job->sample.size == 1 ? most_columns : 1));
    const size_t slices = adl_ceil_div(slots * sum_size, shape.local_memory);
    const bool claimed = slices > rows[call->tuning.row].most_slices;
    if (claimed) shape = choose_shape(call, 0);
    shape.threads = adl_call_items(call, shape.threads);

    const size_t tallies = shape.local_memory / sum_size / (claimed ? 2 : 1);
    adl_count_layout layout = {.slices = 1, .slice_length = (uint32_t)tallies, .columns = 1};
    if (!claimed) {
        layout.slices = (uint32_t)slices;
        layout.slice_length = (uint32_t)adl_ceil_div(slots, slices);
        while (layout.columns < most_columns && 2 * layout.columns * slots <= tallies) {
            layout.columns *= 2;
        }
    }
    layout.chunks = count_chunks(call, job, shape, layout);
    plan->layout = layout;

    adl_program program = {.source = adl_histogram_count_cl, .threads = shape.threads};
    adl_plan_bins(call, &job->bins, &job->sample, &plan->bins, &program);
    define_sums(&program, job);
    adl_define(&program, "TALLIES", tallies);
    adl_define(&program, "CLAIMED", claimed);
    adl_define(&program, "CHANNELS", job->channels);
    adl_define(&program, "ITEMS", shape.items);
    adl_define(&program, "MERGES_RUNS",
               shape.threads > 1 && (claimed || adl_span_present(job->weights)));
    plan->count = adl_call_kernel(call, &program, "count_samples");
}

void adl_launch_count(adl_call *call, const adl_count_job *job, const adl_count_plan *plan) {
    adl_launch_thresholds(call, &job->bins, &job->sample, &plan->bins);
    adl_call_launch(
        call, plan->count, (size_t)plan->layout.chunks * plan->layout.slices,
        ADL_ARGS(adl_arg_span(job->samples), adl_arg_value(&job->sample, sizeof job->sample),
                 ADL_LENGTH_ARGS(job->limit, job->samples.count), adl_arg_span(job->weights),
                 adl_arg_value(&plan->bins.rule, sizeof plan->bins.rule),
                 adl_arg_span(plan->bins.thresholds), adl_arg_span(job->counts),
                 adl_arg_u32(adl_type_size(job->counts.type) == 8),
                 adl_arg_value(&plan->layout, sizeof plan->layout)));
}
