/* A work-group tallies one chunk of the samples in local memory, then adds that to the counts.
 *
 * It tallies slots: a slot is a channel's bin or, for 8-bit samples, a channel's value, whose bin
 * is only looked up at the end. How the slots meet local memory depends on how many there are:
 *
 *   few   Each has several columns, so that neighbouring work-items do not collide.
 *   more  They are cut into slices, and a chunk has a group for each. These run side by side, so
 *         all but the first to read a sample find it in the cache.
 *   many  Slots go straight to the counts, but for the first to claim each tally. A common slot is
 *         likely to be early, so skewed samples do not queue at one address.
 *
 *   TALLIES      how many local memory holds; a power of two
 *   CLAIMED      1 for many slots
 *   CHANNELS     1 or more
 *   ITEMS        the loads that a work-item keeps in flight
 *   MERGES_RUNS  1 if a work-item sums a run of equal slots before it tallies them
 *   WEIGHT_TYPE  set if there are weights */
#include "common/always_wide.cl"
#include "histogram/bins.cl"
#include "histogram/sums.cl"

#define TALLIES_VALUES (KEY_BYTES == 1)
#define VECTOR_SAMPLES (16 / KEY_BYTES)
#define CHUNK_ALIGNMENT 128 /* samples: a whole number of cache lines */

#ifdef WEIGHT_TYPE
#define WEIGHTED 1
typedef WEIGHT_TYPE weight_t;
#else
#define WEIGHTED 0
typedef uint weight_t;
#endif

/* The host's count_layout. */
typedef struct {
    uint chunks, slices, slice_length, columns;
} count_layout;

typedef struct {
    sum_t tallies[TALLIES];
#if CLAIMED
    uint claims[TALLIES];
#endif
} tally_space;

typedef struct {
    local tally_space *space;
    binning bins;
    index_span counts;
    uint first_slot, slot_count, columns;
    uint run_slot;
    sum_t run_sum;
} counter;

/* A group's samples, numbered through all channels. */
typedef struct {
    global const uchar *buffer;
    ulong first_element; /* of the span */
    global const weight_t *weights;
    ulong first;
    uint length;
} sample_chunk;

INLINE sample_chunk own_chunk(sample_chunk chunk, ulong sample_count, count_layout layout) {
    const ulong length =
        ceil_div(ceil_div(sample_count, CHUNK_ALIGNMENT), layout.chunks) * CHUNK_ALIGNMENT;
    chunk.first = (uint)get_group_id(0) / layout.slices * length;
    chunk.length = (uint)min(sub_sat(sample_count, chunk.first), length);
    return chunk;
}

INLINE uint slots_per_channel(const counter *counter) {
    return TALLIES_VALUES ? 256 : counter->bins.rule.bins;
}

INLINE void spill(const counter *counter, uint slot, sum_t amount) {
#if TALLIES_VALUES
    const uint bin = bin_of(&counter->bins, (key_bits)slot);
    if (bin == NO_BIN) return;
    slot = slot / 256 * counter->bins.rule.bins + bin;
#endif
    add_to_count(counter->counts, slot, amount);
}

#if CLAIMED
INLINE void clear_tallies(const counter *counter) {
    for (uint at = get_local_id(0); at < TALLIES; at += THREADS) {
        counter->space->tallies[at] = 0;
        counter->space->claims[at] = NO_BIN;
    }
}

INLINE void tally(const counter *counter, uint slot, uint column, sum_t amount) {
    if (slot >= NO_BIN) return;
    const uint at = slot * 0x9E3779B1U / (UINT_MAX / TALLIES + 1);
    const uint claim = atomic_cmpxchg(&counter->space->claims[at], NO_BIN, slot);
    if (claim == NO_BIN || claim == slot) {
        add_locally(&counter->space->tallies[at], amount);
    } else {
        spill(counter, slot, amount);
    }
}

INLINE void spill_tallies(const counter *counter) {
    for (uint at = get_local_id(0); at < TALLIES; at += THREADS) {
        const sum_t sum = counter->space->tallies[at];
        if (sum != 0) spill(counter, counter->space->claims[at], sum);
    }
}
#else
INLINE void clear_tallies(const counter *counter) {
    for (uint at = get_local_id(0); at < counter->slot_count * counter->columns; at += THREADS) {
        counter->space->tallies[at] = 0;
    }
}

INLINE void tally(const counter *counter, uint slot, uint column, sum_t amount) {
    const bool always_own = TALLIES_VALUES ? 256 * CHANNELS <= TALLIES : false;
    const uint own = always_own ? slot : slot - counter->first_slot;
    local sum_t *tallies = counter->space->tallies + (column & (counter->columns - 1));
    if (always_own || own < counter->slot_count) {
        add_locally(tallies + own * counter->columns, amount);
    }
}

INLINE void spill_tallies(const counter *counter) {
    for (uint own = get_local_id(0); own < counter->slot_count; own += THREADS) {
        local const sum_t *row = counter->space->tallies + own * counter->columns;
        sum_t sum = 0;
        /* Neighbours start at different columns, which lie in different banks. */
        for (uint i = 0; i < counter->columns; i++) sum += row[(own + i) & (counter->columns - 1)];
        if (sum != 0) spill(counter, counter->first_slot + own, sum);
    }
}
#endif

INLINE void end_run(const counter *counter) {
    if (MERGES_RUNS) tally(counter, counter->run_slot, get_local_id(0), counter->run_sum);
}

/* A work-item that is alone spreads its `turn`s over the columns, so that none waits for the store
 * of the one before. */
INLINE void count_sample(counter *counter, key_bits sample, uint channel, uint turn, sum_t amount) {
    const uint slot = channel * slots_per_channel(counter) +
                      (TALLIES_VALUES ? (uint)sample : bin_of(&counter->bins, sample));
    if (!MERGES_RUNS) {
        tally(counter, slot, THREADS == 1 ? turn : get_local_id(0), amount);
    } else if (slot == counter->run_slot) {
        counter->run_sum += amount;
    } else {
        end_run(counter);
        counter->run_slot = slot;
        counter->run_sum = amount;
    }
}

INLINE void count_vector(counter *counter, uint4 vector, uint first_channel) {
#if KEY_BYTES == 8
    const ulong words[] = {as_ulong(vector.xy), as_ulong(vector.zw)};
#else
    const uint words[] = {vector.x, vector.y, vector.z, vector.w};
#endif
    const uint per_word = sizeof *words / KEY_BYTES;
#pragma unroll
    for (uint i = 0; i < VECTOR_SAMPLES; i++) {
        const key_bits sample = (key_bits)(words[i / per_word] >> i % per_word * 8 * KEY_BYTES);
        count_sample(counter, sample, (first_channel + i % CHANNELS) % CHANNELS, i, 1);
    }
}

INLINE void count_vectors(counter *counter, global const uint4 *vectors, uint length,
                          uint first_channel) {
    for (uint batch = get_local_id(0); batch < length; batch += THREADS * ITEMS) {
        uint4 loaded[ITEMS];
        UNROLL
        for (uint i = 0, at = batch; i < ITEMS; i++, at += THREADS) {
            loaded[i] = vectors[min(at, length - 1)];
        }
        UNROLL
        for (uint i = 0, at = batch; i < ITEMS; i++, at += THREADS) {
            const uint channel = (first_channel + at * VECTOR_SAMPLES) % CHANNELS;
            if (at < length) count_vector(counter, loaded[i], channel);
        }
    }
}

INLINE bool holds_records(key_order order) {
    return order.stride != KEY_BYTES;
}

/* Counts the chunk's samples one by one, but for `skipped` of them from sample `gap` on. */
INLINE void count_singles(counter *counter, sample_chunk chunk, uint gap, uint skipped) {
    const key_order order = counter->bins.order;
    const uint length = chunk.length - skipped;
    for (uint batch = get_local_id(0); batch < length; batch += THREADS * ITEMS) {
        key_bits samples[ITEMS];
        uint channels[ITEMS];
        sum_t amounts[ITEMS];
        UNROLL
        for (uint i = 0; i < ITEMS; i++) {
            const uint at = min(batch + i * THREADS, length - 1);
            const ulong number = chunk.first + (at < gap ? at : at + skipped);
            channels[i] = number % CHANNELS;
            const ulong element = holds_records(order) ? number / CHANNELS : number;
            const uint shift = holds_records(order) ? channels[i] * KEY_BYTES : 0;
            samples[i] = load_key(chunk.buffer + shift, chunk.first_element + element, order);
            amounts[i] = WEIGHTED ? (sum_t)chunk.weights[element] : 1;
        }
        UNROLL
        for (uint i = 0, at = batch; i < ITEMS; i++, at += THREADS) {
            if (at < length) count_sample(counter, samples[i], channels[i], at, amounts[i]);
        }
    }
}

/* Samples that lie side by side are read in aligned vectors, but for the ends. */
INLINE void count_chunk(counter *counter, sample_chunk chunk) {
    const uint stride = counter->bins.order.stride;
    const bool packed = !WEIGHTED && (stride == KEY_BYTES || stride == CHANNELS * KEY_BYTES);
    const ulong start = chunk.first_element * stride + chunk.first * KEY_BYTES;
    const uint head = min((uint)-start % 16 / KEY_BYTES, chunk.length);
    const uint vectors = packed ? (chunk.length - head) / VECTOR_SAMPLES : 0;

    count_vectors(counter, (global const uint4 *)chunk.buffer + ceil_div(start, 16), vectors,
                  (chunk.first + head) % CHANNELS);
    count_singles(counter, chunk, head, vectors * VECTOR_SAMPLES);
    end_run(counter);
}

KERNEL void count_samples(SPAN(const uchar, samples), key_order order, LENGTH_PARAMETERS,
                          SPAN(const weight_t, weights), bin_rule rule,
                          SPAN(const ordinal_t, thresholds), INDICES(counts), count_layout layout) {
    local tally_space space;
    counter counter = {&space, make_binning(rule, order, START(thresholds)), INDEX_SPAN(counts)};
    counter.first_slot = (uint)get_group_id(0) % layout.slices * layout.slice_length;
    counter.slot_count =
        min(layout.slice_length, CHANNELS * slots_per_channel(&counter) - counter.first_slot);
    counter.columns = layout.columns;

    const sample_chunk samples = {samples_base, samples_first, START(weights)};
    const ulong sample_count = LENGTH * (holds_records(order) ? CHANNELS : 1);

    clear_tallies(&counter);
    local_barrier();
    count_chunk(&counter, own_chunk(samples, sample_count, layout));
    local_barrier();
    spill_tallies(&counter);
}
