/* Checks of each phase's result. The records are checked where they lie, by a kernel that shares no
 * code with the library's; the counts are checked against the host's. */
#ifndef OVERLAY_VERIFY_H
#define OVERLAY_VERIFY_H

#include "workload.h"

/* The first four as in records.cl. */
enum { FAULT_COPY = 1, FAULT_ORDER = 2, FAULT_STABILITY = 4, FAULT_CONTENT = 8, FAULT_COUNTS = 16 };

/* Adds to `faults` whatever is wrong with the result of the phase that ran last. */
adl_status verify_phase(const workload *work, phase which, uint32_t *faults);

/* "verified: order, stability, content, counts", or "WRONG: " and those that are. */
label verdict_label(uint32_t faults);

#endif
