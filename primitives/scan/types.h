/* Element types as OpenCL C spells them, and callers' text around them. kernels/scan/types.cl is
 * the other half. */
#ifndef ADL_PRIMITIVES_SCAN_TYPES_H
#define ADL_PRIMITIVES_SCAN_TYPES_H

#include "common/program.h"

typedef struct adl_spelling {
    const char *stored, *worked_on;
    const char *widen, *round; /* the macros between those two */
    const char *least, *greatest;
} adl_spelling;

/* A record is spelled `record_name`. */
adl_spelling adl_spell(adl_type type, const char *record_name);

/* Sets the defines for opaque_t. */
void adl_define_opaque(adl_program *program, adl_type type);

/* The device can compute with the type of `name`. */
void adl_check_arithmetic(adl_call *call, adl_type type, const char *name);

/* A caller's text on its way to being a program's prelude. It starts zeroed; free `text`. */
typedef struct adl_prelude {
    char *text;
    size_t length;
} adl_prelude;

void adl_prelude_add(adl_call *call, adl_prelude *prelude, const char *format, ...)
    ADL_PRINTF(3, 4);

/* Declares a number's type as `name`. Call it before adl_prelude_source. */
void adl_prelude_number(adl_call *call, adl_prelude *prelude, adl_type type, const char *name);

/* Adds a desc's .source, which may be NULL. */
void adl_prelude_source(adl_call *call, adl_prelude *prelude, const char *source);

/* For a record, fails the build unless .source has declared `name`, of its size. */
void adl_prelude_record(adl_call *call, adl_prelude *prelude, adl_type type, const char *name);

/* Adds a function that returns the expression in the desc's `field`. */
void adl_prelude_function(adl_call *call, adl_prelude *prelude, const char *signature,
                          const char *field, const char *expression);

#endif
