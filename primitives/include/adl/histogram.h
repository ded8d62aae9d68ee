/* Histogram. <adl/primitive.h> has the rules that all primitives share. */
#ifndef ADL_HISTOGRAM_H
#define ADL_HISTOGRAM_H

#include <adl/primitive.h>

ADL_BEGIN_C

#define ADL_MAX_BINS 16777216U

typedef struct adl_histogram_desc {
    ADL_COMMON_FIELDS(
        adl_histogram_desc); /* flags: ADL_ACCUMULATE, ADL_INCLUDE_UPPER, ADL_PREPARE */
    /* Even bins over [lower, upper), both finite. For integer samples, both zero means [0, bins).
     */
    double lower ADL_ZERO;
    double upper ADL_ZERO;
    adl_span edges ADL_ZERO; /* or bins + 1 rising edges, of the samples' type */
    /* For records: the sample's type and its byte offset. */
    adl_type sample_type ADL_ZERO;
    uint32_t sample_offset ADL_ZERO;
    uint32_t channels ADL_ZERO; /* interleaved, as 4 for RGBA; `counts` is channel after channel */
    uint32_t reserved ADL_ZERO;
} adl_histogram_desc;
#define ADL_HISTOGRAM(...) ADL_DESC(adl_histogram_desc, __VA_ARGS__)

/* Counts the samples in each of `counts.count` bins, U32 or U64. Sample x falls in bin
 * floor((x - lower) * bins / (upper - lower)), as exact arithmetic gives it. Samples outside, and
 * NaNs, are not counted.
 *
 *     adl_histogram(adl_all(samples), adl_all(counts), ADL_HISTOGRAM(.lower = -1, .upper = 1));
 */
ADL_API adl_status adl_histogram(adl_span samples, adl_span counts, const adl_histogram_desc *desc);

ADL_END_C

#endif
