/* Plans a sort from the counts of its digits, on the device: which digits get a pass over
 * everything, and which are left for finishing. */
#pragma once
#include "common/group.cl"
#include "sort/lists.cl"

#define COUNTERS (KEY_BYTES * RADIX)

typedef struct {
    uint varying;              /* a bit for each place where keys differ */
    uint commonest[KEY_BYTES]; /* a float's bits: how many keys have the commonest digit */
} digit_summary;

typedef struct {
    uint places;
    float likely_bucket;
} split;

/* The places, from the top, that split the keys into buckets which a work-group can finish; or all
 * that vary. Digits are taken to be independent. Where they are not, buckets come out longer than
 * `bucket_goal`, which costs time, but never longer than `bucket_limit`. */
INLINE split plan_split(local const digit_summary *summary, float length, float bucket_goal,
                        float bucket_limit) {
    uint places = 0;
    float likely = length, at_most = length;
    for (int place = KEY_BYTES - 1; place >= 0; place--) {
        if (likely <= bucket_goal && at_most <= bucket_limit) break;
        if (!(summary->varying >> place & 1)) continue;
        places |= 1 << place;
        likely *= as_float(summary->commonest[place]) / length;
        at_most = min(at_most, as_float(summary->commonest[place]));
    }
    const split planned = {places, likely};
    return planned;
}

INLINE void write_plan(global sort_control *control, uint varying, uint splitting,
                       uint most_splitting, bool in_place) {
    /* Finishing costs about one pass, and so does the copy that an odd number of passes needs. */
    const uint all_passes = popcount(varying) + (in_place && popcount(varying) % 2);
    const bool finishes = splitting != varying && popcount(splitting) + 1 < all_passes &&
                          popcount(splitting) <= most_splitting;
    const uint passed = finishes ? splitting : varying;

    uint steps = 0;
    for (uint place = 0; place < KEY_BYTES; place++) {
        if (passed >> place & 1) control->places[steps++] = place;
    }
    control->steps = steps;
    control->first_target = in_place || steps % 2 == 0 ? SPARE : OUTPUT;
    control->finish_places = 32 - clz(varying & ~passed);
    clear_counters(control);
}

INLINE void sum_counts(local digit_summary *summary, local warp_space *warp,
                       global sort_control *control, global const uint *counts, uint groups,
                       index_t length) {
    if (thread_id() < KEY_BYTES) summary->commonest[thread_id()] = 0;
    if (thread_id() == 0) summary->varying = 0;
    local_barrier();

    for (uint first = 0; first < COUNTERS; first += THREADS) {
        const uint counter = first + thread_id(), place = counter / RADIX;
        index_t total = 0;
        if (counter < COUNTERS) {
#pragma unroll 16
            for (uint group = 0; group < groups; group++)
                total += counts[group * COUNTERS + counter];
            control->totals[place][counter % RADIX] = total;
        }
        const uint commonest = warp_max(warp, as_uint((float)total));
        const bool varies = warp_ballot(warp, total != 0 && total != length) != 0;
        if (lane_id() == 0 && varies) {
            atomic_max(&summary->commonest[place], commonest);
            atomic_or(&summary->varying, 1U << place);
        }
    }
    local_barrier();
}

/* Does the work of cut.cl for a plan that splits on one digit at most, whose totals give the
 * buckets. Sorted elements that have not ended in the output are listed too: finishing moves them
 * there. */
INLINE void list_from_totals(local group_space *group, local index_t *starts,
                             global const sort_control *control, segment_lists lists, uint window,
                             index_t length) {
    const segment whole = {0, length, source_of_step(control, control->steps)};
    const bool has_buckets = control->steps && control->finish_places;
    const bool speaks = has_buckets && thread_id() < RADIX;
    const index_t start =
        group_prefix_index(group, speaks ? control->totals[control->places[0]][thread_id()] : 0);
    if (speaks) starts[thread_id()] = start;
    local_barrier();

    if (speaks) {
        list_buckets(lists, starts, thread_id(), window, whole);
    } else if (!has_buckets && (control->finish_places || whole.source != OUTPUT)) {
        /* With no pass at all, the input is one short bucket. */
        const index_t piece = control->finish_places ? length : window;
        for (index_t first = thread_id() * piece; first < length; first += THREADS * piece) {
            list_segment(lists, first, min(first + piece, length), whole.source);
        }
    }
    end_of_branch();
}
