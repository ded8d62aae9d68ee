/* Where a key lies and how it orders. kernels/common/key.cl is the other half. */
#ifndef ADL_PRIMITIVES_KEY_H
#define ADL_PRIMITIVES_KEY_H

#include "common/program.h"

/* A desc's ADL_KEY_FIELDS. */
typedef struct adl_key_fields {
    ADL_KEY_FIELDS;
} adl_key_fields;
#define ADL_KEY_FIELDS_OF(desc)                                                                    \
    ((adl_key_fields){(desc).key_type, (desc).key_offset, (desc).first_bit, (desc).bit_count})

/* Kernels take this by value, as their key_order. */
typedef struct adl_key {
    uint64_t flip;     /* the bits to invert, for a sign and for descending order */
    uint64_t mask;     /* the low `bit_count` bits */
    uint64_t infinity; /* of a float key: any greater magnitude is a NaN */
    uint32_t first_bit, bit_count;
    uint32_t offset, stride; /* the key's place in an element, and the element's size, in bytes */
    adl_type type;
    uint32_t size;
} adl_key;

/* Checks the fields against the type of the span called `name`, and describes its key, descending
 * if the call's flags say so. */
adl_key adl_check_key(adl_call *call, adl_type element, const char *name, adl_key_fields fields);

/* Sets the defines that kernels/common/key.cl asks for. */
void adl_define_key(adl_program *program, const adl_key *key);

#endif
