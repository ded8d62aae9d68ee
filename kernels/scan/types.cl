/* Elements as they are stored, and as they are worked on. primitives/scan/types.h names these. */
#pragma once
#include "common/narrow_float.cl"

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define AS_STORED(value) (value)
#define WIDEN_F16(bits) widen_float(bits, F16_FRACTION_BITS)
#define WIDEN_BF16(bits) widen_float(bits, BF16_FRACTION_BITS)
#define ROUND_F16(value) narrow_float(value, F16_FRACTION_BITS)
#define ROUND_BF16(value) narrow_float(value, BF16_FRACTION_BITS)

/* An element that is only moved: UNITS numbers of UNIT_BYTES each. */
#ifdef UNITS
typedef struct {
    BITS_OF_SIZE(UNIT_BYTES) units[UNITS];
} opaque_t;
#endif
