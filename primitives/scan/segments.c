#include "scan/segments.h"

adl_segments adl_segments_check(adl_call *call, adl_span offsets, uint64_t length,
                                size_t elements) {
    adl_check_segments(call, offsets, length);
    if (adl_span_present(offsets)) return (adl_segments){true, offsets, offsets.count - 1};
    if (length == 0) return (adl_segments){.count = 1};
    return (adl_segments){.given = true,
                          .count = adl_ceil_div(elements, length),
                          .length = adl_min(length, adl_max(elements, 1))};
}

void adl_segments_plan(adl_call *call, adl_segments *segments, const char *kernel,
                       const adl_operator *op, size_t elements) {
    adl_program program = adl_operator_program(op, adl_scan_segments_cl);
    adl_sweep_plan(call, &segments->sweep, &program,
                   &(adl_sweep_needs){.kind = ADL_SWEEP_SEGMENTS,
                                      .kernel = kernel,
                                      .count = elements,
                                      .more_steps = segments->count,
                                      .tally_size = adl_operand_size(op, 1),
                                      .inputs = {op->in},
                                      .output = op->out});
    segments->find_starts = adl_call_kernel(call, &program, "find_tile_starts");
    adl_call_scratch(call, &segments->starts, ADL_U64, segments->sweep.tiles + 1);
}

void adl_segments_launch(adl_call *call, const adl_segments *segments, const adl_arg *args,
                         size_t arg_count) {
    const adl_sweep *sweep = &segments->sweep;
    adl_call_launch(call, segments->find_starts,
                    adl_ceil_div(segments->starts.count, segments->find_starts.threads),
                    ADL_ARGS(ADL_SEGMENT_ARGS(*segments), adl_arg_u64(sweep->tiles),
                             ADL_LENGTH_ARGS(call->count, sweep->count)));
    adl_sweep_launch(call, sweep, args, arg_count);
}
