/* The start of a sort: count every digit in one read, and plan from the counts.
 *
 *   COLUMNS  copies of each counter; with one for each lane, no two lanes meet in a bank */
#include "common/warp.cl"
#include "sort/control.cl"

#define COUNTERS (KEY_BYTES * RADIX)
#define VECTOR_LENGTH (16 / ELEMENT_BYTES)
#define VECTORS_IN_FLIGHT 4

typedef union {
    uint4 bits;
    element_t elements[VECTOR_LENGTH];
} element_vector;

INLINE void count_element(local uint *column, element_t element, key_order order) {
    const ordinal_t ordinal = ordinal_of_element(element, order);
    UNROLL
    for (uint place = 0; place < KEY_BYTES; place++) {
        atomic_inc(&column[(place * RADIX + (uchar)(ordinal >> 8 * place)) * COLUMNS]);
    }
}

INLINE void count_vectors(local uint *column, global const uint4 *vectors, index_t count,
                          key_order order) {
    const index_t stride = (index_t)get_global_size(0);
    for (index_t at = (index_t)get_global_id(0); at < count; at += VECTORS_IN_FLIGHT * stride) {
        element_vector loaded[VECTORS_IN_FLIGHT];
        UNROLL
        for (uint i = 0; i < VECTORS_IN_FLIGHT; i++) {
            if (at + i * stride < count) loaded[i].bits = vectors[at + i * stride];
        }
        UNROLL
        for (uint i = 0; i < VECTORS_IN_FLIGHT; i++) {
            if (at + i * stride >= count) continue;
            UNROLL
            for (uint j = 0; j < VECTOR_LENGTH; j++) {
                count_element(column, loaded[i].elements[j], order);
            }
        }
    }
}

/* Each group writes counts of its own, so nothing has to be cleared first. The look-back states of
 * the passes to come are cleared on the way. */
KERNEL void sort_count(SPAN(element_t, keys), key_order order, LENGTH_PARAMETERS,
                       SPAN(uint, counts), SPAN(uint4, states), ulong state_vectors) {
    local uint counters[COUNTERS * COLUMNS];
    for (uint i = thread_id(); i < COUNTERS * COLUMNS; i += THREADS) counters[i] = 0;
    for (ulong i = get_global_id(0); i < state_vectors; i += get_global_size(0)) {
        START(states)[i] = 0;
    }
    local_barrier();

    local uint *column = counters + thread_id() % COLUMNS;
    const index_t length = LENGTH;
    const index_t head = min(length, (index_t)(-keys_first % VECTOR_LENGTH));
    const index_t vectors = (length - head) / VECTOR_LENGTH;
    const index_t tail = head + vectors * VECTOR_LENGTH;
    const index_t item = (index_t)get_global_id(0);
    if (item < head) count_element(column, START(keys)[item], order);
    if (item < length - tail) count_element(column, START(keys)[tail + item], order);
    count_vectors(column, (global const uint4 *)(START(keys) + head), vectors, order);
    local_barrier();

    for (uint counter = thread_id(); counter < COUNTERS; counter += THREADS) {
        uint sum = 0;
        UNROLL
        for (uint i = 0; i < COLUMNS; i++) {
            sum += counters[counter * COLUMNS + (counter + i) % COLUMNS];
        }
        START(counts)[get_group_id(0) * COUNTERS + counter] = sum;
    }
}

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

INLINE void write_plan(global sort_control *control, uint varying, uint splitting, bool in_place) {
    /* Finishing costs about one pass, and so does the copy that an odd number of passes needs. */
    const uint all_passes = popcount(varying) + (in_place && popcount(varying) % 2);
    const bool finishes = splitting != varying && popcount(splitting) + 1 < all_passes;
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

/* One group. */
KERNEL void sort_plan(LENGTH_PARAMETERS, SPAN(uint, counts), uint counting_groups,
                      CONTROL_PARAMETERS, uint bucket_goal, ulong bucket_limit, uint in_place) {
    local digit_summary summary;
    local warp_space warp;
    if (thread_id() < KEY_BYTES) summary.commonest[thread_id()] = 0;
    if (thread_id() == 0) summary.varying = 0;
    local_barrier();

    const index_t length = LENGTH;
    for (uint first = 0; first < COUNTERS; first += THREADS) {
        const uint counter = first + thread_id(), place = counter / RADIX;
        index_t total = 0;
        if (counter < COUNTERS) {
#pragma unroll 32
            for (uint group = 0; group < counting_groups; group++) {
                total += START(counts)[group * COUNTERS + counter];
            }
            CONTROL->totals[place][counter % RADIX] = total;
        }
        const uint commonest = warp_max(&warp, as_uint((float)total));
        const bool varies = warp_ballot(&warp, total != 0 && total != length) != 0;
        if (lane_id() == 0 && varies) {
            atomic_max(&summary.commonest[place], commonest);
            atomic_or(&summary.varying, 1U << place);
        }
    }
    local_barrier();

    if (thread_id() != 0) return;
    const split planned = plan_split(&summary, length, bucket_goal, bucket_limit);
    write_plan(CONTROL, summary.varying, planned.places, in_place);
    CONTROL->likely_bucket = (uint)min(planned.likely_bucket * 1.25f, (float)bucket_goal) + 8;
}
