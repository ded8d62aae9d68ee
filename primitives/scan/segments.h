/* A desc's segments. kernels/scan/segments.cl is the other half. */
#ifndef ADL_PRIMITIVES_SCAN_SEGMENTS_H
#define ADL_PRIMITIVES_SCAN_SEGMENTS_H

#include "common/check.h"
#include "scan/operator.h"
#include "scan/sweep.h"

typedef struct adl_segment_table {
    bool given;
    adl_span offsets;
    size_t count;  /* of segments; 1 if none are given */
    size_t length; /* of each, if there are no offsets */
} adl_segment_table;

/* The arguments for a kernel's SEGMENT_PARAMETERS. */
#define ADL_SEGMENT_ARGS(table)                                                                    \
    ADL_INDICES_ARGS((table).offsets), adl_arg_u64((table).count), adl_arg_u64((table).length)

static inline adl_segment_table adl_check_segment_table(adl_call *call, adl_span offsets,
                                                        uint64_t length, size_t elements) {
    adl_check_segments(call, offsets, length);
    if (adl_span_present(offsets)) return (adl_segment_table){true, offsets, offsets.count - 1};
    if (length == 0) return (adl_segment_table){.count = 1};
    return (adl_segment_table){.given = true,
                               .count = adl_ceil_div(elements, length),
                               .length = adl_min(length, adl_max(elements, 1))};
}

/* Plans one of the sweeps of segments.cl, and returns its program. */
static inline adl_program adl_plan_segments(adl_call *call, adl_sweep *sweep, const char *kernel,
                                            const adl_operator *op, const adl_segment_table *table,
                                            size_t elements) {
    adl_program program = adl_operator_program(op, adl_scan_segments_cl);
    program.wide = adl_is_wide(table->count);
    adl_sweep_plan(call, sweep, &program,
                   &(adl_sweep_needs){.kind = ADL_SWEEP_SEGMENTS,
                                      .kernel = kernel,
                                      .count = elements,
                                      .tally_size = adl_operand_size(op, 1),
                                      .inputs = {op->in},
                                      .output = op->out});
    return program;
}

#endif
