/* From a kernel's desc to a built program. */
#ifndef ADL_PROGRAM_H
#define ADL_PROGRAM_H

#include "internal.h"

/* A flag of a desc, for the library's own use: load the program if it is cached, and else do
 * nothing. */
enum { ADL_IF_CACHED = 1 << 30 };

/* Builds desc->source, with the desc's defines, prelude and options; desc->path only names it. If
 * the compiler finds an error in the text, the call succeeds and `*module` is NULL: that outcome
 * may be remembered, and a failure may not. On success the caller frees `*log`, which is NULL only
 * if ADL_IF_CACHED found nothing. */
adl_status adl_program_build(const char *call, const adl_device *device,
                             const adl_kernel_desc *desc, adl_module **module, char **log);

/* The log of a program made of `text`, for the caller to free; NULL without memory. */
char *adl_log_with_locations(const char *log, const char *text);

/* Whether a failed build's log tells of an error in the text, and not of the compiler's trouble. */
bool adl_log_blames_source(const char *log);

#endif
