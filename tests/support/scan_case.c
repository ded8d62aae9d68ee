#include "support/scan_case.h"

#include <stdlib.h>
#include <string.h>

/* Overwrites what the call is to write, and returns the last segment's total. */
static running_total scan_on_host(const scan_case *test, const segmentation *segments,
                                  const void *in, void *out) {
    running_total total = start_total(test->how);
    for (size_t segment = 0; segment < segments->count; segment++) {
        total = start_total(test->how);
        const size_t end = limited(segments->offsets[segment + 1], test->limit);
        for (size_t i = segments->offsets[segment]; i < end; i++) {
            if (!(test->flags & ADL_INCLUSIVE)) store_total(test->how, &total, out, i);
            add_to_total(test->how, &total, in, i);
            if (test->flags & ADL_INCLUSIVE) store_total(test->how, &total, out, i);
        }
    }
    return total;
}

void check_scan(scan_case test) {
    const combining how = test.how;
    const size_t count = affordable(test.count);
    const size_t size = adl_type_size(how.out);
    uint64_t seed = count;
    void *inputs = random_operands(how, count, &seed);
    const segmentation segments = cut_segments(test.cut, count, test.segment_length, &seed);

    const adl_span in = guarded_span(how.in, count, test.lead, inputs);
    const adl_span out = test.in_place ? in : guarded_span(how.out, count, test.out_lead, NULL);
    const adl_span total = test.cut ? ABSENT : guarded_span(how.out, 1, 1, NULL);
    const adl_span limit = limit_span(test.limit);
    assert_ran(
        adl_scan(in, out,
                 ADL_SCAN(OPERATOR_OF(how), .flags = test.flags, .count = limit, .total = total,
                          .segments = segments.span, .segment_length = segments.length)));

    void *outputs = poisoned(count, size);
    void *last = poisoned(1, size);
    if (test.in_place) memcpy(outputs, inputs, count * size);
    const running_total all = scan_on_host(&test, &segments, inputs, outputs);
    store_total(how, &all, last, 0);
    expect_span(out, outputs);
    expect_span(total, last);
    expect_span(test.in_place ? ABSENT : in, inputs);
    release_guarded(limit);
    release_segments(segments);
}
