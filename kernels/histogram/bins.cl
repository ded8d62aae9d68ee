/* The exact bin of a sample.
 *
 *   FIXED_POINT    1 if one multiplication gives it: integers between whole, near bounds. Otherwise
 *                  an estimate leaves a few bins in doubt, and thresholds.cl's table decides.
 *   FRACTION_BITS  of a float sample; 0 for an integer
 *   HAS_DOUBLES    0 or 1 */
#pragma once
#include "common/key.cl"
#include "common/narrow_float.cl"

#if HAS_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

/* Far enough from both ends that it stays out of range when a channel's place is added. */
#define NO_BIN 0x80000000U

/* The host's adl_bin_rule. */
typedef struct {
    ulong origin, reach, fine_scale;
    uint whole_scale, bins;
    float scale, low_offset, high_offset;
    uint estimates;
} bin_rule;

typedef struct {
    bin_rule rule;
    key_order order;
    global const ordinal_t *thresholds;
    ordinal_t first, last; /* the samples that are counted */
    int top_bin;
} binning;

#if FIXED_POINT
INLINE binning make_binning(bin_rule rule, key_order order, global const ordinal_t *thresholds) {
    const binning bins = {rule, order, thresholds, 0, 0, rule.bins - 1};
    return bins;
}

INLINE uint bin_of(const binning *bins, key_bits sample) {
    const ordinal_t distance = (key_bits)(sample - (key_bits)bins->rule.origin);
    const uint near = (uint)distance;
    const uint2 fine = as_uint2(bins->rule.fine_scale);
    const ulong fraction = (ulong)near * fine.y + ((ulong)near * fine.x >> 32);
    const uint bin =
        min(near * bins->rule.whole_scale + (uint)(fraction >> 32), (uint)bins->top_bin);
    return distance <= (ordinal_t)bins->rule.reach ? bin : NO_BIN;
}
#else
INLINE binning make_binning(bin_rule rule, key_order order, global const ordinal_t *thresholds) {
    const uint reached = min((uint)thresholds[rule.bins + 1], rule.bins);
    const binning bins = {rule,
                          order,
                          thresholds,
                          reached ? thresholds[0] : 1,
                          reached ? thresholds[rule.bins] : 0,
                          reached - 1};
    return bins;
}

/* How far the sample lies above the rule's origin, in the units that its scale expects. */
INLINE float distance_of(bin_rule rule, key_bits sample, ordinal_t ordinal) {
#if !KEY_IS_FLOAT
    return (float)(ordinal - (ordinal_t)rule.origin);
#elif KEY_BYTES < 8
    /* Halved, so that it cannot overflow. */
    return 0.5f * widen_float(sample, FRACTION_BITS) - as_float((uint)rule.origin);
#elif HAS_DOUBLES
    return (float)((as_double(sample) - as_double(rule.origin)) * as_double(rule.fine_scale));
#else
    return 0;
#endif
}

INLINE uint bin_of(const binning *bins, key_bits sample) {
    const ordinal_t ordinal = ordinal_of(sample, bins->order);
    if (ordinal < bins->first || ordinal > bins->last) return NO_BIN;

    int low = 0, high = bins->top_bin;
    if (bins->rule.estimates) {
        const float distance = distance_of(bins->rule, sample, ordinal);
        low = max((int)(distance * bins->rule.scale + bins->rule.low_offset), low);
        high = min((int)(distance * bins->rule.scale + bins->rule.high_offset), high);
    }
    while (low < high) {
        const int middle = (low + high + 1) >> 1;
        const bool reached = bins->thresholds[middle] <= ordinal;
        low = reached ? middle : low;
        high = reached ? high : middle - 1;
    }
    return low;
}
#endif
