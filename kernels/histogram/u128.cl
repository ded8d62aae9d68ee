/* Unsigned integers of 128 bits. */
#pragma once
#include "common/base.cl"

typedef struct {
    ulong low, high;
} u128;

INLINE u128 make_u128(ulong low, ulong high) {
    const u128 value = {low, high};
    return value;
}

/* By less than 128. */
INLINE u128 shift_up(u128 value, uint by) {
    if (by >= 64) return make_u128(0, value.low << (by - 64));
    return make_u128(value.low << by, value.high << by | value.low >> 1 >> (63 - by));
}

INLINE u128 shift_down(u128 value, uint by) {
    if (by >= 64) return make_u128(by < 128 ? value.high >> (by - 64) : 0, 0);
    return make_u128(value.low >> by | value.high << 1 << (63 - by), value.high >> by);
}

/* Whether shifting down drops a bit that is set. */
INLINE bool loses_bits(u128 value, uint by) {
    const u128 kept = shift_up(shift_down(value, by), by % 128);
    return kept.low != value.low || kept.high != value.high;
}

INLINE u128 add(u128 a, u128 b) {
    return make_u128(a.low + b.low, a.high + b.high + (a.low + b.low < a.low));
}

INLINE u128 invert(u128 value) {
    return make_u128(~value.low, ~value.high);
}

INLINE u128 negate(u128 value) {
    return add(invert(value), make_u128(1, 0));
}

/* Zero has 127. */
INLINE uint leading_zeros(u128 value) {
    return value.high ? clz(value.high) : 64 + clz(value.low | 1);
}

/* A step of a long division: brings a digit down to the remainder. */
INLINE uint divide_digit(uint digit, uint by, uint *remainder) {
    const uint quotient = (uint)(upsample(*remainder, digit) / by);
    *remainder = digit - quotient * by;
    return quotient;
}

INLINE ulong divide_half(ulong digits, uint by, uint *remainder) {
    const uint high = divide_digit((uint)(digits >> 32), by, remainder);
    return upsample(high, divide_digit((uint)digits, by, remainder));
}

/* Sets `*inexact` if there is a remainder. */
INLINE u128 divide(u128 value, uint by, bool *inexact) {
    uint remainder = 0;
    const ulong high = divide_half(value.high, by, &remainder);
    const ulong low = divide_half(value.low, by, &remainder);
    *inexact |= remainder != 0;
    return make_u128(low, high);
}
