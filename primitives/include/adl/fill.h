/* Fill and sequence. <adl/primitive.h> has the rules that all primitives share. */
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
 * Scratch: none, but up to 16 elements for a record whose size does not divide 16.
 *
 *     const float one = 1;
 *     adl_fill(adl_all(weights), &one, sizeof one, NULL);
 */
ADL_API adl_status adl_fill(adl_span to, const void *value, size_t value_size,
                            const adl_fill_desc *desc);

typedef struct adl_sequence_desc {
    ADL_COMMON_FIELDS(adl_sequence_desc); /* flags: ADL_PREPARE */
} adl_sequence_desc;
#define ADL_SEQUENCE(...) ADL_DESC(adl_sequence_desc, __VA_ARGS__)

/* to[i] = *first + i * *step, for any type but a record. Both are elements of `value_size` bytes,
 * as in adl_fill. A NULL `first` means 0 and a NULL `step` means 1; with both NULL the size may
 * be 0.
 *
 * Integers wrap, so a step of -1 counts down in any of them. Floats gather no error along the way:
 * each is one fused multiply-add, in F64 for F64 and in F32 for the others, of i rounded to that.
 *
 *     adl_sequence(adl_all(ids), NULL, NULL, 0, NULL);
 *     adl_sequence(adl_all(times), &(float){-1}, &(float){0.25F}, sizeof(float), NULL);
 */
ADL_API adl_status adl_sequence(adl_span to, const void *first, const void *step, size_t value_size,
                                const adl_sequence_desc *desc);

ADL_END_C

#endif
