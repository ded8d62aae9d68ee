/* Jobs of several kernels, and the scratch memory that they work in.
 *
 *     adl_span partial;
 *     const adl_scratch_piece piece = {.span = &partial, .count = 1024, .type = ADL_F32};
 *     adl_status status = adl_job_begin(device);
 *     if (status) return status;
 *     status = adl_scratch_take(device, &piece, 1);
 *     if (!status) status = adl_launch_1d(first_step, count, 0, ADL_ARGS(adl_arg_span(partial)));
 *     if (!status) status = adl_reduce(partial, total, NULL);
 *     return adl_job_end(device, status);
 */
#ifndef ADL_JOB_H
#define ADL_JOB_H

#include <adl/buffer.h>

ADL_BEGIN_C

/* Holds the device for this thread, so that no other thread's work falls between the job's steps.
 * Jobs nest, 64 deep, and every primitive is one. */
ADL_API adl_status adl_job_begin(adl_device *device);

/* Gives back the scratch taken since the matching begin, and lets the device go. The outermost end
 * flushes the queue. Returns `status` if that is a failure, and otherwise its own. */
ADL_API adl_status adl_job_end(adl_device *device, adl_status status);

/* For a job's steps on the host: calls `work` with each index below `count`, on up to 16 threads
 * and one for each processor, and waits for all. Index 0 runs on this thread, and so does any other
 * for which no thread can be had. Other threads must leave alone a device that this one holds. */
ADL_API void adl_run_threads(void (*work)(void *context, size_t index), void *context,
                             size_t count);

/* A request for `count` elements of `type`; `*span` receives them. */
typedef struct adl_scratch_piece {
    adl_span *span;
    size_t count;
    adl_type type;
    uint32_t reserved; /* 0 */
} adl_scratch_piece;

/* Inside a job, takes all the pieces from the device's pool, or none. Their contents are undefined.
 * Each starts on a multiple of 16 bytes at least, and lasts until the job ends. Pieces that are no
 * larger than ones taken before need no new allocation. */
ADL_API adl_status adl_scratch_take(adl_device *device, const adl_scratch_piece *pieces,
                                    size_t piece_count);

/* The bytes that taking these pieces needs, padding included; SIZE_MAX if that overflows. */
ADL_API size_t adl_scratch_size(const adl_scratch_piece *pieces, size_t piece_count);

/* The bytes that the pool holds, not counting a buffer of yours. It grows on demand, and shrinks
 * only when trimmed or capped. */
ADL_API size_t adl_scratch_held(adl_device *device);

/* The most that a job may take: the cap, or the size of a buffer of yours, or else SIZE_MAX. */
ADL_API size_t adl_scratch_allowed(adl_device *device);

/* The next three are refused inside a job. */

/* Frees what the pool holds. */
ADL_API adl_status adl_scratch_trim(adl_device *device);

/* Caps the pool: a job that needs more is ADL_E_MEMORY. SIZE_MAX lifts the cap. */
ADL_API adl_status adl_scratch_limit(adl_device *device, size_t bytes);

/* Replaces the pool with a buffer of yours, which the device retains; NULL brings the pool back. A
 * job that needs more than the buffer holds is ADL_E_MEMORY. Any job may overwrite any of it, and a
 * primitive refuses a span that overlaps its own scratch. */
ADL_API adl_status adl_scratch_use(adl_device *device, adl_buffer *buffer);

ADL_END_C

#endif
