#include "scan/sweep.h"

#include <string.h>

enum {
    FAN_IN = 64,        /* as in tally_tree.cl */
    TICKET_WORDS = 16,  /* as in look_back.cl */
    WIDEST_STAGED = 64, /* neighbouring work-items move wider elements well enough directly */
    SMALL_TALLY = 16,   /* above this, the table's registers are too few */
    LARGE_TALLY = 64,
    SMALL_GROUP = 64,
    TURNS_AN_ELEMENT = 8, /* for short loops: a sweep may search for an element's segment */
    MOST_ARGS = 24
};

typedef struct tile_shape {
    uint32_t threads;
    uint32_t strip_bytes; /* of all the columns together, as registers hold them */
    uint32_t registers;
} tile_shape;

/* Beside each, the G elements a second that an H100 reaches on 2^28 U32s, where a copy has 368. */
static const tile_shape nvidia_shapes[ADL_SWEEP_KIND_COUNT] = {
    [ADL_SWEEP_SCAN] = {256, 156, 64},       /* 347 */
    [ADL_SWEEP_SELECT] = {256, 156, 64},     /* 433, keeping half */
    [ADL_SWEEP_RUNS] = {256, 156, 64},       /* 431, with lengths of about 8 */
    [ADL_SWEEP_RUN_VALUES] = {256, 216, 80}, /* 273, in the same runs */
    [ADL_SWEEP_SEGMENTS] = {128, 124, 56}    /* on 2^26: 275 to scan segments of 32 */
};
static const tile_shape gpu_shape = {256, 60};
static const tile_shape cpu_shape = {1, 1 << 18};

static tile_shape shape_for(adl_row row, adl_sweep_kind kind) {
    return row == ADL_ROW_NVIDIA ? nvidia_shapes[kind] : row == ADL_ROW_GPU ? gpu_shape : cpu_shape;
}

void adl_check_result_count(adl_call *call, adl_span span, const char *name, size_t most) {
    adl_check_writes(call, span, name);
    adl_check_counter(call, span, name);
    adl_check_indices(call, span, name, most);
}

adl_step adl_tally_kernel(adl_call *call, const adl_program *program, const char *name) {
    const adl_step step = adl_call_kernel(call, program, name);
    /* llvmpipe can get structs wrong that it keeps in private memory: a caller's, on any row. */
    if (adl_call_ok(call) && call->tuning.short_loops &&
        (step.threads > 1 || program->prelude.text) &&
        adl_kernel_describe(step.kernel)->private_memory) {
        adl_call_fail(call, ADL_E_UNSUPPORTED,
                      "%s keeps structs in private memory, which this driver can miscompile", name);
        call->misfit = true;
        call->can_shrink = false;
    }
    return step;
}

uint32_t adl_tally_threads(uint32_t threads, size_t tally_size) {
    return tally_size > LARGE_TALLY && threads > SMALL_GROUP ? SMALL_GROUP : threads;
}

/* What one element takes. */
typedef struct element_sizes {
    size_t held;   /* bytes of registers */
    size_t widest; /* bytes in any one column */
    size_t units;  /* turns of a loop that copies it */
} element_sizes;

static element_sizes measure_element(const adl_sweep_needs *needs) {
    element_sizes sizes = {0, adl_type_size(needs->output), 1};
    for (size_t i = 0; i < ADL_MAX_SWEEP_COLUMNS; i++) {
        const size_t size = adl_type_size(needs->inputs[i]);
        sizes.held += adl_ceil_div(size, sizeof(uint32_t)) * sizeof(uint32_t);
        sizes.widest = adl_max(sizes.widest, size);
        sizes.units = adl_max(sizes.units, adl_unit_count(needs->inputs[i]));
    }
    sizes.held = adl_max(sizes.held, sizes.widest);
    return sizes;
}

/* Sets the program's shape, and returns the elements of a tile. */
static size_t shape_tile(adl_call *call, adl_program *program, const adl_sweep_needs *needs) {
    const element_sizes sizes = measure_element(needs);
    tile_shape shape = shape_for(call->tuning.row, needs->kind);
    shape.threads = adl_tally_threads(shape.threads, needs->tally_size);
    size_t items = shape.strip_bytes / sizes.held;
    if (call->tuning.short_loops) {
        items = adl_min(items, ADL_SHORT_RUN / TURNS_AN_ELEMENT / sizes.units);
        if (sizes.units > TURNS_AN_ELEMENT * ADL_SHORT_RUN) {
            adl_call_fail(call, ADL_E_UNSUPPORTED,
                          "%s cannot move records of %zu bytes; pad them to a multiple of 4",
                          call->info->name, sizes.widest);
        }
    }
    items = (adl_call_items(call, (uint32_t)items) - 1) | 1;

    const bool staged = shape.threads > 1 && !needs->unstaged && sizes.widest <= WIDEST_STAGED;
    adl_define(program, "ITEMS", items);
    adl_define(program, "STAGED_BYTES", staged ? sizes.widest : 0);
    /* About 3 MB on an H100. From four times that, tiles leave the cache before they are read. */
    adl_define(program, "AHEAD",
               call->tuning.row == ADL_ROW_NVIDIA ? call->info->compute_units / 2 : 0);
    program->threads = shape.threads;
    program->registers = needs->tally_size <= SMALL_TALLY ? shape.registers : 0;
    program->local_memory = staged ? shape.threads * items * sizes.widest : 0;
    return shape.threads * items;
}

static size_t board_words(const adl_sweep *sweep, size_t tally_size) {
    if (sweep->looks_back) {
        return TICKET_WORDS + sweep->tiles * adl_ceil_div(tally_size, sizeof(uint32_t));
    }
    size_t nodes = 1;
    for (size_t level = sweep->tiles; level > 1; level = adl_ceil_div(level, FAN_IN)) {
        nodes += level;
    }
    return adl_ceil_div(nodes * tally_size, sizeof(uint64_t));
}

void adl_sweep_plan(adl_call *call, adl_sweep *sweep, adl_program *program,
                    const adl_sweep_needs *needs) {
    const size_t tile = shape_tile(call, program, needs);
    const size_t steps = needs->count + needs->more_steps;
    *sweep = (adl_sweep){.looks_back = call->tuning.row == ADL_ROW_NVIDIA && !needs->whole_tally,
                         .count = needs->count,
                         .tiles = adl_max(adl_ceil_div(steps, tile), 1)};
    sweep->tallies_first = !sweep->looks_back && (sweep->tiles > 1 || needs->whole_tally);
    program->wide = adl_is_wide(steps);
    adl_define(program, "LOOK_BACK", sweep->looks_back);

    sweep->step = adl_tally_kernel(call, program, needs->kernel);
    if (sweep->tiles > 1 && sweep->looks_back) {
        sweep->clear = adl_plan_fill(call);
    } else if (sweep->tiles > 1) {
        sweep->raise = adl_call_kernel(call, program, "raise_tally_tree");
    }
    adl_call_scratch(call, &sweep->board, ADL_U64, board_words(sweep, needs->tally_size));
}

static void launch_tiles(adl_call *call, const adl_sweep *sweep, const adl_arg *own,
                         size_t own_count, bool tallying) {
    const adl_arg shared[] = {ADL_LENGTH_ARGS(call->count, sweep->count),
                              adl_arg_span(sweep->board), adl_arg_u32(tallying)};
    adl_arg args[MOST_ARGS];
    memcpy(args, own, own_count * sizeof *own);
    memcpy(args + own_count, shared, sizeof shared);
    adl_call_launch(call, sweep->step, sweep->tiles, args,
                    own_count + sizeof shared / sizeof *shared);
}

static void raise_tree(adl_call *call, const adl_sweep *sweep) {
    size_t first = 0;
    for (size_t nodes = sweep->tiles; nodes > 1; nodes = adl_ceil_div(nodes, FAN_IN)) {
        adl_call_launch(call, sweep->raise, adl_ceil_div(nodes, FAN_IN * sweep->raise.threads),
                        ADL_ARGS(adl_arg_span(sweep->board), adl_arg_u32((uint32_t)first),
                                 adl_arg_u32((uint32_t)nodes)));
        first += nodes;
    }
}

void adl_sweep_launch(adl_call *call, const adl_sweep *sweep, const adl_arg *args,
                      size_t arg_count) {
    if (sweep->tallies_first) {
        launch_tiles(call, sweep, args, arg_count, true);
        raise_tree(call, sweep);
    } else if (sweep->tiles > 1) {
        adl_launch_clear(call, sweep->clear, sweep->board, (adl_span){0});
    }
    launch_tiles(call, sweep, args, arg_count, false);
}
