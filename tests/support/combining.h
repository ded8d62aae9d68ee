/* The operators of scan and reduce, done plainly on the host. */
#ifndef TESTS_SUPPORT_COMBINING_H
#define TESTS_SUPPORT_COMBINING_H

#include "support/sweeping.h"

/* An operator and its types. A record is the map x -> scale * x + shifts, in bytes: composing two
 * does not commute, and loses nothing of either. */
typedef struct combining {
    adl_type in, out;
    adl_op op;
} combining;

/* The fields that name the operator, for a desc's macro. */
#define OPERATOR_OF(how)                                                                           \
    .op = (how).op, .combine = record_text((how), "compose(a, b)"),                                \
    .identity = record_text((how), "(element){1}"), .source = record_source(how)

/* NULL for numbers. The source lasts until the next call. */
const char *record_text(combining how, const char *text);
const char *record_source(combining how);

/* Whether the device can compute with the types. */
bool device_combines(combining how);

/* Random inputs, for the caller to free. Floats are whole and small, so that their sums are exact
 * in any order. */
void *random_operands(combining how, size_t count, uint64_t *seed);

/* Some elements combined. */
typedef struct running_total {
    uint64_t index; /* of the minimum or maximum; every bit set if there is none */
    uint64_t integer;
    double real;
    uint8_t record[ADL_MAX_OPERAND_SIZE];
} running_total;

running_total start_total(combining how);
void add_to_total(combining how, running_total *total, const void *inputs, size_t index);
void store_total(combining how, const running_total *total, void *outputs, size_t index);

#endif
