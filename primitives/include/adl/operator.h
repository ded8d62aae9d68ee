/* How scan, reduce and reduce by key combine elements.
 *
 * They accumulate in the output's type, to which each input is first converted, as C would. Floats
 * do not convert to integers, nor records to anything. Integers wrap, and a NaN spreads, through
 * ADL_MIN and ADL_MAX too. F16 and BF16 are worked on as floats, and each result is rounded once.
 * Elements are grouped in a fixed way, so a call gives the same bits on every run on one device. On
 * a device without doubles, F64 is ADL_E_UNSUPPORTED.
 *
 * An operator of your own is OpenCL C text. It must be associative, but need not commute:
 *   .combine   An expression of `a` and `b`, both of the type `element`; `a` came first.
 *   .identity  An expression for the element that changes nothing, on either side.
 *   .source    Declarations that those two use. For records it declares `element`, of the record's
 *              size; for numbers the library does.
 * Its names and macros are its own, but for those that start with adl_ or come from an #include. A
 * device builds each text once. If it does not compile, the call is ADL_E_BUILD, with the log.
 *
 *     ADL_SCAN(.combine = "a * b", .identity = "1")
 *     ADL_SCAN(.source = "typedef struct { float scale, shift; } element;",
 *              .combine = "(element){a.scale * b.scale, a.shift * b.scale + b.shift}",
 *              .identity = "(element){1, 0}")
 */
#ifndef ADL_OPERATOR_H
#define ADL_OPERATOR_H

#include <adl/primitive.h>

ADL_BEGIN_C

typedef uint32_t adl_op;
enum {
    ADL_SUM = 0, /* its identity is 0 */
    ADL_MIN = 1, /* the type's greatest value, or +inf */
    ADL_MAX = 2  /* the type's least value, or -inf */
};

/* The largest record that an operator may combine, in bytes. */
#define ADL_MAX_OPERAND_SIZE 256U

/* The fields that name an operator: .op, or the three texts. */
#define ADL_OPERATOR_FIELDS                                                                        \
    adl_op op ADL_ZERO;                                                                            \
    uint32_t reserved ADL_ZERO;                                                                    \
    const char *combine ADL_ZERO;                                                                  \
    const char *identity ADL_ZERO;                                                                 \
    const char *source ADL_ZERO

ADL_END_C

#endif
