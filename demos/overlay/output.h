/* Files that the demo writes. A failure names the file and the cause. */
#ifndef OVERLAY_OUTPUT_H
#define OVERLAY_OUTPUT_H

#include <adl/core.h>
#include <stdio.h>

/* Fails with errno as the cause. */
adl_status cannot_write(const char *path);

/* Finds out before the work is done, and leaves the file as it was. */
adl_status check_writable(const char *path);

adl_status close_output(FILE *file, const char *path);

#endif
