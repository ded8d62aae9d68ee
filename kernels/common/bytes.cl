/* Up to eight bytes from any address, as a number. */
#pragma once
#include "common/base.cl"

typedef struct {
    global const uchar *start;
    ulong length;
} byte_span;

/* The `count` bytes at `at`, which lie inside the span, with the first one lowest. Any bits above
 * them mean nothing. */
INLINE ulong load_bytes(byte_span span, ulong at, uint count) {
    global const uchar *from = span.start + at;
#if ON_CPU
    if (at + 8 <= span.length) return as_ulong(vload8(0, from));
#else
    /* A GPU loads only aligned words whole. */
    const uint skew = (uint)(uintptr_t)from % 8;
    if (at >= skew && at - skew + 16 <= span.length) {
        global const ulong *words = (global const ulong *)(from - skew);
        const ulong low = words[0], high = skew + count > 8 ? words[1] : 0;
        return low >> 8 * skew | high << (63 - 8 * skew) << 1;
    }
#endif
    ulong bits = 0;
    NO_UNROLL
    for (uint i = 0; i < count; i++) bits |= (ulong)from[i] << 8 * i;
    return bits;
}

/* Compilers know this for one instruction. */
INLINE uint reverse_four_bytes(uint bits) {
    return bits << 24 | (bits & 0xFF00) << 8 | (bits >> 8 & 0xFF00) | bits >> 24;
}

INLINE ulong reverse_bytes(ulong bits) {
    return (ulong)reverse_four_bytes((uint)bits) << 32 | reverse_four_bytes((uint)(bits >> 32));
}

/* String `row` of those that `offsets` cut from `length` bytes. It is empty if they make no sense.
 */
typedef struct {
    ulong start, length;
} string_range;

INLINE string_range string_between(index_span offsets, ulong row, ulong length) {
    const ulong start = load_index(offsets, row), end = load_index(offsets, row + 1);
    const string_range string = {start, start <= end && end <= length ? end - start : 0};
    return string;
}
