/* A sweep over a desc's segments. kernels/scan/segments.cl is the other half. */
#ifndef ADL_PRIMITIVES_SCAN_SEGMENTS_H
#define ADL_PRIMITIVES_SCAN_SEGMENTS_H

#include "scan/operator.h"
#include "scan/sweep.h"

typedef struct adl_segments {
    bool given;
    adl_span offsets;
    size_t count;  /* of segments; 1 if none are given */
    size_t length; /* of each, if there are no offsets */

    adl_sweep sweep;
    adl_step find_starts;
    adl_span starts;
} adl_segments;

/* The arguments that the sweeps' own end in. */
#define ADL_SEGMENT_ARGS(segments)                                                                 \
    ADL_INDICES_ARGS((segments).offsets), adl_arg_u64((segments).count),                           \
        adl_arg_u64((segments).length), adl_arg_span((segments).starts)

adl_segments adl_segments_check(adl_call *call, adl_span offsets, uint64_t length, size_t elements);

/* Asks for scratch, so `*segments` must not move. */
void adl_segments_plan(adl_call *call, adl_segments *segments, const char *kernel,
                       const adl_operator *op, size_t elements);

void adl_segments_launch(adl_call *call, const adl_segments *segments, const adl_arg *args,
                         size_t arg_count);

#endif
