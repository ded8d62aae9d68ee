/* All that is known about one setting: plain data, which the window draws from its own copy. */
#ifndef OVERLAY_REPORT_H
#define OVERLAY_REPORT_H

#include "digits.h"

enum { KEPT_ROUNDS = 120, MAX_KERNELS = 64 };

typedef struct kernel_time {
    char name[48];
    double seconds;
} kernel_time;

typedef struct report {
    settings settings;
    size_t serial; /* rises with every change of setting; 0 before the first result */
    uint32_t faults;
    bool device_clock;
    uint32_t counts[MAX_BINS];
    digits digits;
    size_t rounds;
    double seconds[KEPT_ROUNDS][PHASE_COUNT]; /* of round r, in row r % KEPT_ROUNDS */
    size_t kernel_count;
    kernel_time kernels[MAX_KERNELS]; /* of the last round's sort */
} report;

/* Takes in the round that the stopwatch has timed, with a split after each phase. */
adl_status report_add_round(report *results, adl_stopwatch *stopwatch);

/* The median of the last few rounds, which is steady enough to read. */
double typical_seconds(const report *results, phase which);

/* Of the bytes that the phase must move, were it to take this long. */
double gigabytes_a_second(const report *results, phase which, double seconds);

/* "2985.12GB/s", "(179.85us)" and "15.53Gkeys/s". */
label rate_label(const report *results, phase which);
label time_label(const report *results, phase which);
label key_rate_label(const report *results);

/* The three lines. */
void print_report(const report *results);

#endif
