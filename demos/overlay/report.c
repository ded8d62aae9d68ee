#include "report.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MEDIAN_ROUNDS = 15 };

static void add_kernel(report *results, const adl_interval *kernel) {
    const bool full = results->kernel_count == MAX_KERNELS;
    kernel_time *slot = &results->kernels[full ? MAX_KERNELS - 1 : results->kernel_count++];
    slot->seconds = kernel->seconds + (full ? slot->seconds : 0);
    snprintf(slot->name, sizeof slot->name, "%s", full ? "the rest" : kernel->name);
}

adl_status report_add_round(report *results, adl_stopwatch *stopwatch) {
    const adl_interval *interval = NULL;
    for (phase each = 0; each < PHASE_COUNT; each++) {
        const adl_status status = adl_stopwatch_split_at(stopwatch, each, &interval);
        if (status) return status;
        /* No rate is infinite, however coarse the clock. */
        results->seconds[results->rounds % KEPT_ROUNDS][each] = fmax(interval->seconds, 1e-9);
    }
    results->kernel_count = 0;
    for (size_t i = 0; i < adl_stopwatch_kernel_count(stopwatch); i++) {
        const adl_status status = adl_stopwatch_kernel_at(stopwatch, i, &interval);
        if (status) return status;
        if (interval->split == FULL_SORT) add_kernel(results, interval);
    }
    results->device_clock = adl_stopwatch_uses_device_clock(stopwatch);
    results->rounds++;
    return ADL_SUCCESS;
}

static int compare_doubles(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

double typical_seconds(const report *results, phase which) {
    const size_t count = results->rounds < MEDIAN_ROUNDS ? results->rounds : MEDIAN_ROUNDS;
    double latest[MEDIAN_ROUNDS] = {0};
    for (size_t i = 0; i < count; i++) {
        latest[i] = results->seconds[(results->rounds - 1 - i) % KEPT_ROUNDS][which];
    }
    qsort(latest, count, sizeof *latest, compare_doubles);
    return latest[count / 2];
}

double gigabytes_a_second(const report *results, phase which, double seconds) {
    const double bytes = (double)record_count(&results->settings) * sizeof(record);
    return (which == GEN_HISTOG ? 1 : 2) * bytes / seconds * 1e-9;
}

label rate_label(const report *results, phase which) {
    return label_of("%.2fGB/s",
                    gigabytes_a_second(results, which, typical_seconds(results, which)));
}

label time_label(const report *results, phase which) {
    return label_of("(%.2fus)", typical_seconds(results, which) * 1e6);
}

label key_rate_label(const report *results) {
    const double rate =
        (double)record_count(&results->settings) / typical_seconds(results, FULL_SORT);
    return rate >= 1e9 ? label_of("%.2fGkeys/s", rate * 1e-9)
                       : label_of("%.2fMkeys/s", rate * 1e-6);
}

void print_report(const report *results) {
    for (phase each = 0; each < PHASE_COUNT; each++) {
        printf("%s: %s %s", PHASE_NAMES[each], rate_label(results, each).text,
               time_label(results, each).text);
        if (each == FULL_SORT) printf(" %s", key_rate_label(results).text);
        putchar('\n');
    }
}
