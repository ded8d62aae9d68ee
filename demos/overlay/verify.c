#include "verify.h"

#include <string.h>

static adl_status verify_counts(const workload *work, uint32_t *faults) {
    uint32_t counts[MAX_BINS] = {0};
    const adl_status status = adl_read(work->counts, counts);
    if (memcmp(counts, work->host_counts, sizeof counts) != 0) *faults |= FAULT_COUNTS;
    return status;
}

static adl_status verify_results(const workload *work, bool sorted, uint32_t *faults) {
    const size_t count = work->records.count;
    adl_kernel *find_faults = NULL;
    adl_buffer *found = NULL;
    adl_status status = get_records_kernel(work->device, "find_faults", &find_faults);
    if (!status) {
        status =
            adl_buffer_create_with(work->device, ADL_U32, 1, ADL_BUFFER(.data = faults), &found);
    }
    if (!status) {
        status = adl_launch_1d(find_faults, count, 0,
                               ADL_ARGS(adl_arg_buffer(work->records.buffer),
                                        adl_arg_buffer(work->results.buffer), adl_arg_u64(count),
                                        adl_arg_u32(sorted), adl_arg_buffer(found)));
    }
    if (!status) status = adl_read(adl_all(found), faults);
    adl_buffer_release(found);
    return status;
}

adl_status verify_phase(const workload *work, phase which, uint32_t *faults) {
    if (which == GEN_HISTOG) return verify_counts(work, faults);
    return verify_results(work, which == FULL_SORT, faults);
}

label verdict_label(uint32_t faults) {
    static const char *const names[] = {"copy", "order", "stability", "content", "counts"};
    const uint32_t listed = faults ? faults : ~(uint32_t)FAULT_COPY;
    label verdict = label_of("%s", faults ? "WRONG" : "verified");
    const char *separator = ": ";
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (!(listed >> i & 1)) continue;
        verdict = label_of("%s%s%s", verdict.text, separator, names[i]);
        separator = ", ";
    }
    return verdict;
}
