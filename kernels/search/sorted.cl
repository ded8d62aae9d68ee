/* A span of sorted keys, which a count on the device may cut short.
 *
 *   BARE_KEYS  1 if an element is its key and nothing more */
#pragma once
#include "common/always_wide.cl"
#include "common/key.cl"

typedef struct {
    global const uchar *buffer;
    ulong first, length;
} sorted_keys;

/* On the host, adl_arg_span and then ADL_LENGTH_ARGS. */
#define SORTED_PARAMETERS(name)                                                                    \
    SPAN(const uchar, name), INDICES(name##_limit), ulong name##_capacity
#define SORTED(name)                                                                               \
    make_sorted(name##_base, name##_first, name##_limit_base, name##_limit_first,                  \
                name##_limit_wide, name##_capacity)

INLINE sorted_keys make_sorted(SPAN(const uchar, keys), LENGTH_PARAMETERS) {
    const sorted_keys keys = {keys_base, keys_first, LENGTH};
    return keys;
}

INLINE key_bits key_at(global const uchar *buffer, ulong at, key_order order) {
    return BARE_KEYS ? ((global const key_bits *)buffer)[at] : load_key(buffer, at, order);
}

INLINE ordinal_t ordinal_at(sorted_keys keys, ulong at, key_order order) {
    return ordinal_of(key_at(keys.buffer, keys.first + at, order), order);
}
