/* Fill. <adl/primitive.h> has the rules that all primitives share. */
#ifndef ADL_FILL_H
#define ADL_FILL_H

#include <adl/primitive.h>

ADL_BEGIN_C

typedef struct adl_fill_desc {
    ADL_COMMON_FIELDS(adl_fill_desc); /* flags: ADL_PREPARE */
} adl_fill_desc;
#define ADL_FILL(...) ADL_DESC(adl_fill_desc, __VA_ARGS__)

/* Sets every element of `to`, of any type or record, to `*value`, which may be reused on return.
 * `value_size` is the element's size. A NULL value means zeros, and its size may be 0.
 *
 *     const float one = 1;
 *     adl_fill(adl_all(weights), &one, sizeof one, NULL);
 */
ADL_API adl_status adl_fill(adl_span to, const void *value, size_t value_size,
                            const adl_fill_desc *desc);

ADL_END_C

#endif
