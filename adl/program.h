/* From a kernel's desc to a built OpenCL program. */
#ifndef ADL_PROGRAM_H
#define ADL_PROGRAM_H

#include "internal.h"

/* Builds desc->source, with the desc's defines, prelude and options; desc->path only names it. If
 * the compiler rejects the text, the call succeeds and `*program` is NULL. On success the caller
 * frees `*log`. */
adl_status adl_program_build(const char *call, const adl_device *device,
                             const adl_kernel_desc *desc, cl_program *program, char **log);

/* The compiler's log of a program made of `text`, for the caller to free. */
cl_int adl_read_build_log(cl_program program, cl_device_id device, const char *text, char **log);

#endif
