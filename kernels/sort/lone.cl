/* The whole sort of an input that is one short segment. */
#include "sort/short.cl"

/* One group. An absent output is the input: each buffer that
 * a launch names costs the driver time. */
KERNEL void sort_lone(SPAN(element_t, keys_in), SPAN(element_t, keys_out), SPAN(value_t, values_in),
                      SPAN(value_t, values_out), key_order order, LENGTH_PARAMETERS) {
    local short_space space;
    const sort_array from = {START(keys_in), START(values_in)};
    const sort_array to = {PRESENT(keys_out) ? START(keys_out) : from.keys,
                           PRESENT(values_out) ? START(values_out) : from.values};
    const uint count = LENGTH;
    if (count) sort_short(&space, from, to, count, order);
}
