/* What a sort moves, and the digits that it goes by.
 *
 *   ELEMENT_BYTES  1, 2, 4 or 8: a key, or a small record that holds one
 *   VALUE_BYTES    0, 1, 2, 4, 8 or 16 */
#pragma once
#include "common/key.cl"

#if !defined(ELEMENT_BYTES) || !defined(VALUE_BYTES)
#error "ELEMENT_BYTES and VALUE_BYTES must be defined"
#endif

typedef BITS_OF_SIZE(ELEMENT_BYTES) element_t;

#define HAS_VALUES (VALUE_BYTES > 0)
#if HAS_VALUES
typedef BITS_OF_SIZE(VALUE_BYTES) value_t;
#else
typedef uchar value_t;
#endif

/* A digit is a byte of an ordinal. Place 0 is the lowest. */
#define RADIX 256

INLINE uint place_count(key_order order) {
    return (order.bit_count + 7) / 8;
}

INLINE uint key_shift(key_order order) {
    return ELEMENT_BYTES > KEY_BYTES ? 8 * order.offset : 0;
}

INLINE ordinal_t ordinal_of_element(element_t element, key_order order) {
    return ordinal_of((key_bits)(element >> key_shift(order)), order);
}

/* How to read the digit at one place. For an integer key that is a shift and one logic step. */
typedef struct {
    key_order order;
    uint shift, flip, mask;
} digit_reader;

INLINE digit_reader digit_reader_at(key_order order, uint place) {
    const uint shift = 8 * place;
    const digit_reader reader = {order,
                                 KEY_IS_FLOAT ? shift : key_shift(order) + order.first_bit + shift,
                                 (uint)(order.flip >> shift), (uchar)(order.mask >> shift)};
    return reader;
}

INLINE uint digit_of(element_t element, digit_reader reader) {
#if KEY_IS_FLOAT
    reader.order.flip = 0;
    return (uchar)(ordinal_of_element(element, reader.order) >> reader.shift ^ reader.flip);
#else
    return ((uint)(element >> reader.shift) ^ reader.flip) & reader.mask;
#endif
}

/* An element whose every digit is the greatest. */
INLINE element_t last_element(key_order order) {
#if KEY_IS_FLOAT
    const ulong key = order.flip ? order.infinity | (order.mask / 2 + 1) : order.mask;
#else
    const ulong key = (order.mask ^ order.flip) << order.first_bit;
#endif
    return (element_t)(key << key_shift(order));
}
