/* Which bin a sample falls in. kernels/histogram/bins.cl and thresholds.cl are the other half. */
#ifndef ADL_PRIMITIVES_HISTOGRAM_BINS_H
#define ADL_PRIMITIVES_HISTOGRAM_BINS_H

#include "common/flat.h"
#include "common/key.h"

/* The bins of one channel, as the caller gave them. */
typedef struct adl_bins {
    uint32_t count;
    bool includes_upper;
    double lower, upper;
    adl_span edges;
} adl_bins;

/* Kernels take this by value, as their bin_rule. It works on a sample's distance from `origin`. */
typedef struct adl_bin_rule {
    uint64_t origin;
    /* In fixed point, a distance up to `reach` is in bin distance * whole_scale.fine_scale. */
    uint64_t reach, fine_scale;
    uint32_t whole_scale, bins;
    /* An estimate is distance * scale + offset, wrong by less than `margin`, which is infinite if
     * there is none. One that is over `sure_gap` from a whole number needs no thresholds. */
    float scale, offset, margin, sure_gap;
} adl_bin_rule;

typedef struct adl_bin_plan {
    adl_bin_rule rule;
    bool fixed_point; /* and so without thresholds */
    adl_flat_step find_thresholds;
    adl_span thresholds;
} adl_bin_plan;

/* Chooses the rule, and sets the defines that bins.cl asks for in the program that will use it. */
void adl_plan_bins(adl_call *call, const adl_bins *bins, const adl_key *sample, adl_bin_plan *plan,
                   adl_program *user);

void adl_launch_thresholds(adl_call *call, const adl_bins *bins, const adl_key *sample,
                           const adl_bin_plan *plan);

#endif
