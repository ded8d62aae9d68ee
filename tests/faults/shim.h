/* Stands between the library and the real driver: fails one chosen call, and counts the objects
 * that the library holds.
 *
 * All devices share one context, and programs are built once, so that a test can afford a new
 * device for each fault. */
#ifndef TESTS_FAULTS_SHIM_H
#define TESTS_FAULTS_SHIM_H

#include <adl/opencl.h>

/* Lets `spared` calls pass, and then answers one with `error`. Releases are never failed. */
void fail_call_after(size_t spared, cl_int error);

/* Cancels a fault that is still to come. Returns the function that was failed, or NULL. */
const char *end_fault(void);

/* Whether a kernel or a copy was enqueued between fail_call_after and the fault. */
bool fault_followed_work(void);

/* References that the library has taken and not given back. */
long live_objects(void);

/* Buffers, kernels and queues that it has ever made. */
size_t created_objects(void);

/* While set, kernels are not launched, and the library is told that they were. */
void drop_launches(bool dropping);

#endif
