/* Between a float and the bits of an F16, BF16 or F32, which their fraction bits tell apart. */
#pragma once
#include "common/base.cl"

#define F16_FRACTION_BITS 10
#define BF16_FRACTION_BITS 7
#define F16_REBIAS ((127 - 15) << 23)

INLINE float widen_float(uint bits, uint fraction_bits) {
    if (fraction_bits == BF16_FRACTION_BITS) return as_float(bits << 16);
    if (fraction_bits != F16_FRACTION_BITS) return as_float(bits);

    const uint magnitude = bits & 0x7FFF;
    const uint rebias = magnitude < 0x7C00 ? F16_REBIAS : 2 * F16_REBIAS;
    const uint wide =
        magnitude < 0x400 ? as_uint(magnitude * 0x1p-24f) : (magnitude << 13) + rebias;
    return as_float(wide | (bits & 0x8000) << 16);
}

/* Rounds to the nearest, and a tie to even. */
INLINE uint drop_bits(uint bits, uint count) {
    return (bits + (1 << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

INLINE uint narrow_float(float value, uint fraction_bits) {
    const uint bits = as_uint(value);
    if (fraction_bits != F16_FRACTION_BITS && fraction_bits != BF16_FRACTION_BITS) return bits;
    if (isnan(value)) return 0x7FFF;
    if (fraction_bits == BF16_FRACTION_BITS) return drop_bits(bits, 16);

    const float size = fabs(value);
    const uint magnitude = size < 0x1p-14f ? convert_uint_rte(size * 0x1p24f)
                                           : drop_bits(as_uint(size) - F16_REBIAS, 13);
    return min(magnitude, 0x7C00U) | (bits >> 16 & 0x8000);
}
