/* Timing one piece of work, and sampling what it uses. */
#ifndef BENCH_HARNESS_TRIAL_H
#define BENCH_HARNESS_TRIAL_H

#include "harness/bench.h"

typedef struct trial {
    adl_device *device; /* where the work runs; NULL for the host */
    bool device_clock;
    bool on_several_devices; /* so that no one sensor sees it */
    void *state;
    adl_status (*restore)(void *state); /* before every run, untimed; may be NULL */
    adl_status (*run)(void *state);
    adl_status (*finish)(void *state); /* waits for a run; may be NULL */
    adl_status (*check)(void *state);  /* after the last timed run; WRONG_RESULT if it is wrong */
} trial;

/* Warms up, samples, verifies, and then makes the passes that counters and energy need. */
adl_status measure(bench *run, const trial *attempt, result *timed);

/* Records a measured result with the outcome that `status` stands for, and releases its readings.
 * A fault fails the program only if the code is `ours`. A case cut short by Ctrl-C is dropped. */
void conclude(bench *run, result *timed, adl_status status, bool ours);

/* Sorts the samples, and gives their median and its noise: the median absolute deviation, scaled to
 * match a normal distribution's standard deviation, as a share of the median. */
void summarize_samples(double *samples, size_t count, result *timed);

/* The untimed and the timed half of one iteration. */
adl_status restore_trial(const trial *attempt);
adl_status run_to_completion(const trial *attempt);

typedef struct counter {
    const char *name, *description;
} counter;

extern const counter COUNTERS[];
extern const size_t COUNTER_COUNT;

/* Whether this machine can sample the counter for any work at all. */
bool counter_available(size_t index);

/* These set `timed->counters`, `->kernels` and `->energy`. What cannot be read is null. */
adl_status sample_counters(const bench *run, const trial *attempt, result *timed);
adl_status list_kernels(const trial *attempt, result *timed);
adl_status sample_energy(const bench *run, const trial *attempt, result *timed);

/* An outside power meter: a shell command that is sent lines. */
adl_status open_meter(bench *run, const char *command);
void tell_meter(const bench *run, const char *line);
/* Waits for the command, and fails if it did, or if it stopped reading. */
adl_status close_meter(bench *run);

#endif
