/* A work-group tallies one chunk of the samples in local memory, then adds that to the counts.
 *
 *   ITEMS        the vectors that a work-item keeps in flight; if it is alone, a batch of samples
 *   MERGES_RUNS  1 if a work-item sums a run of equal slots before it tallies them
 *   WEIGHT_TYPE  set if there are weights */
#include "common/always_wide.cl"
#include "common/cpu_hints.cl"
#include "histogram/tally.cl"

#define VECTOR_SAMPLES (16 / KEY_BYTES)
#define CHUNK_ALIGNMENT 128 /* samples: a whole number of cache lines */

#ifdef WEIGHT_TYPE
#define WEIGHTED 1
typedef WEIGHT_TYPE weight_t;
#else
#define WEIGHTED 0
typedef uint weight_t;
#endif

/* The samples that a work-item keeps in flight, where it loads them one by one. */
#define SINGLES (WEIGHTED ? ITEMS : 4)

/* A group's part of the samples, which are numbered through all channels. */
typedef struct {
    global const uchar *buffer;
    ulong first_element; /* of the span */
    key_order order;
    global const weight_t *weights;
    ulong first;
    uint length;
} sample_chunk;

INLINE uint samples_per_element(key_order order) {
    return order.stride == KEY_BYTES ? 1 : CHANNELS;
}

INLINE sample_chunk chunk_at(sample_chunk chunk, uint number, ulong elements, count_layout layout) {
    const ulong samples = elements * samples_per_element(chunk.order);
    const ulong length =
        ceil_div(ceil_div(samples, CHUNK_ALIGNMENT), layout.chunks) * CHUNK_ALIGNMENT;
    chunk.first = number * length;
    chunk.length = (uint)min(sub_sat(samples, chunk.first), length);
    return chunk;
}

INLINE uint channel_at(sample_chunk chunk, uint at) {
    return ((uint)(chunk.first % CHANNELS) + at) % CHANNELS;
}

INLINE ulong element_at(sample_chunk chunk, uint at) {
    return samples_per_element(chunk.order) == 1 ? chunk.first + at : (chunk.first + at) / CHANNELS;
}

INLINE key_bits sample_at(sample_chunk chunk, uint at) {
    const uint within = samples_per_element(chunk.order) == 1 ? 0 : channel_at(chunk, at);
    return load_key(chunk.buffer + within * KEY_BYTES, chunk.first_element + element_at(chunk, at),
                    chunk.order);
}

INLINE sum_t amount_at(sample_chunk chunk, uint at) {
    return WEIGHTED ? (sum_t)chunk.weights[element_at(chunk, at)] : 1;
}

/* Whether the samples lie side by side, and if so, from which byte of the buffer. */
INLINE bool is_packed(sample_chunk chunk) {
    return chunk.order.stride == samples_per_element(chunk.order) * KEY_BYTES;
}

INLINE ulong packed_start(sample_chunk chunk) {
    return chunk.first_element * chunk.order.stride + chunk.first * KEY_BYTES;
}

#if THREADS == 1
#define PREFETCH_BYTES 4096

/* The byte of the buffer at which a sample's element starts. */
INLINE ulong element_start(sample_chunk chunk, uint at) {
    return (chunk.first_element + element_at(chunk, at)) * chunk.order.stride;
}

/* A sample's slot or, where every slot has its own tallies, the index of the one to add to. */
INLINE uint target_of(const counter *counter, sample_chunk chunk, uint at, key_bits sample) {
    const uint slot = slot_of(counter, sample, channel_at(chunk, at));
#if OWNED || !PADDED
    return slot;
#else
    const uint own_slot = min(slot - counter->first_slot, counter->slot_count);
    return (own_slot << popcount(counter->columns - 1)) + (at & (counter->columns - 1));
#endif
}

/* Samples that are packed, or one of a pair, can be loaded in vectors. Others are packed first. */
INLINE void find_targets(const counter *counter, sample_chunk chunk, uint first, uint length,
                         uint *targets) {
    const size_t stride = chunk.order.stride;
    const bool is_field = CHANNELS == 1 && (stride | chunk.order.offset) % KEY_BYTES == 0;
    const ulong start = is_packed(chunk) ? packed_start(chunk) + first * KEY_BYTES
                                         : element_start(chunk, first) + chunk.order.offset;
    global const key_bits *from = (global const key_bits *)(chunk.buffer + start);
    if (is_packed(chunk)) {
        for (size_t i = 0; i < length; i++)
            targets[i] = target_of(counter, chunk, first + i, from[i]);
    } else if (FIXED_POINT && is_field && stride == 2 * KEY_BYTES) {
        for (size_t i = 0; i < length; i++)
            targets[i] = target_of(counter, chunk, first + i, from[2 * i]);
    } else {
        key_bits samples[ITEMS];
        if (is_field) {
            FOUR_BY_FOUR
            for (size_t i = 0; i < length; i++) samples[i] = from[i * (stride / KEY_BYTES)];
        } else {
            for (uint i = 0; i < length; i++) samples[i] = sample_at(chunk, first + i);
        }
        for (size_t i = 0; i < length; i++)
            targets[i] = target_of(counter, chunk, first + i, samples[i]);
    }
}

/* Called for each sample of a batch, it fetches those of a later one. The wait for memory then
 * hides behind the tallying. */
INLINE void prefetch_samples(sample_chunk chunk, uint first, size_t i) {
    const size_t ahead =
        PREFETCH_BYTES + i * (chunk.order.stride / samples_per_element(chunk.order));
    if (i % 4 == 0) PREFETCH(chunk.buffer + element_start(chunk, first) + ahead);
}

INLINE void tally_targets(const counter *counter, sample_chunk chunk, uint first, uint length,
                          uint *targets) {
#if OWNED
    /* A batch whose targets are all the group's own needs no test in its loop. The shorter that is,
     * the more counts are on their way from memory at once. */
    uint farthest = 0;
    for (size_t i = 0; i < length; i++) farthest = max(farthest, targets[i] - counter->first_slot);
    if (farthest < counter->slot_count) {
        FOUR_BY_FOUR
        for (size_t i = 0; i < length; i++) {
            prefetch_samples(chunk, first, i);
            spill(counter, targets[i], amount_at(chunk, first + i));
        }
        return;
    }

    /* Moving the group's own slots to the front takes no branch that could be mispredicted. */
    sum_t amounts[ITEMS];
    size_t own = 0;
    FOUR_BY_FOUR
    for (size_t i = 0; i < length; i++) {
        prefetch_samples(chunk, first, i);
        const uint slot = targets[own] = targets[i];
        if (WEIGHTED) amounts[own] = amount_at(chunk, first + i);
        own += slot - counter->first_slot < counter->slot_count;
    }
    FOUR_BY_FOUR
    for (size_t i = 0; i < own; i++) spill(counter, targets[i], WEIGHTED ? amounts[i] : 1);
#elif PADDED
    FOUR_BY_FOUR
    for (size_t i = 0; i < length; i++) {
        prefetch_samples(chunk, first, i);
        counter->space->tallies[targets[i]]++;
    }
#else
    for (uint i = 0; i < length; i++) tally(counter, targets[i], i, amount_at(chunk, first + i));
#endif
}

/* Finds a batch of targets before it tallies any, so that the compiler can make that loop a vector
 * one. Columns keep the tallies of equal slots from waiting for each other. */
INLINE void count_chunk(const counter *counter, sample_chunk chunk) {
    for (uint first = 0; first < chunk.length; first += ITEMS) {
        const uint length = min(chunk.length - first, (uint)ITEMS);
        uint targets[ITEMS];
        find_targets(counter, chunk, first, length, targets);
        tally_targets(counter, chunk, first, length, targets);
    }
}
#else
/* What a work-item has yet to tally. */
typedef struct {
    uint slot;
    sum_t sum;
} slot_run;

INLINE void add(const counter *counter, slot_run *run, uint slot, sum_t amount) {
    if (!MERGES_RUNS) {
        tally(counter, slot, get_local_id(0), amount);
    } else if (slot == run->slot) {
        run->sum += amount;
    } else {
        tally(counter, run->slot, get_local_id(0), run->sum);
        run->slot = slot;
        run->sum = amount;
    }
}

/* `number` is that of the vector's first sample, from any sample of channel 0. */
INLINE void count_vector(const counter *counter, slot_run *run, uint4 vector, uint number) {
#if KEY_BYTES == 8
    const ulong words[] = {as_ulong(vector.xy), as_ulong(vector.zw)};
#else
    const uint words[] = {vector.x, vector.y, vector.z, vector.w};
#endif
    const uint per_word = sizeof *words / KEY_BYTES;
    UNROLL
    for (uint i = 0; i < VECTOR_SAMPLES; i++) {
        const key_bits sample = (key_bits)(words[i / per_word] >> i % per_word * 8 * KEY_BYTES);
        add(counter, run, slot_of(counter, sample, (number % CHANNELS + i % CHANNELS) % CHANNELS),
            1);
    }
}

INLINE void count_vectors(const counter *counter, slot_run *run, global const uint4 *vectors,
                          uint length, uint first_channel) {
    uint at = get_local_id(0);
    /* Whole batches have no branch that the compiler could move a load behind. */
    while (at + (ITEMS - 1) * THREADS < length) {
        uint4 loaded[ITEMS];
        UNROLL
        for (uint i = 0; i < ITEMS; i++) loaded[i] = (vectors + at)[i * THREADS];
        UNROLL
        for (uint i = 0; i < ITEMS; i++, at += THREADS) {
            count_vector(counter, run, loaded[i], first_channel + at * VECTOR_SAMPLES);
        }
    }
    for (; at < length; at += THREADS) {
        count_vector(counter, run, vectors[at], first_channel + at * VECTOR_SAMPLES);
    }
}

/* Counts the chunk's samples one by one, but for `skipped` of them from sample `gap` on. */
INLINE void count_singles(const counter *counter, slot_run *run, sample_chunk chunk, uint gap,
                          uint skipped) {
    const uint length = chunk.length - skipped;
    for (uint batch = get_local_id(0); batch < length; batch += THREADS * SINGLES) {
        key_bits samples[SINGLES];
        uint channels[SINGLES];
        sum_t amounts[SINGLES];
        UNROLL
        for (uint i = 0; i < SINGLES; i++) {
            const uint number = min(batch + i * THREADS, length - 1);
            const uint at = number < gap ? number : number + skipped;
            samples[i] = sample_at(chunk, at);
            channels[i] = channel_at(chunk, at);
            amounts[i] = amount_at(chunk, at);
        }
        UNROLL
        for (uint i = 0, number = batch; i < SINGLES; i++, number += THREADS) {
            const uint slot = slot_of(counter, samples[i], channels[i]);
            if (number < length) add(counter, run, slot, amounts[i]);
        }
    }
}

/* Packed samples are read in aligned vectors, but for the ends. */
INLINE void count_chunk(const counter *counter, sample_chunk chunk) {
    const ulong start = packed_start(chunk);
    const uint head = min((uint)-start % 16 / KEY_BYTES, chunk.length);
    const uint vectors = WEIGHTED           ? 0
                         : is_packed(chunk) ? (chunk.length - head) / VECTOR_SAMPLES
                                            : 0;
    global const uint4 *body = (global const uint4 *)chunk.buffer + ceil_div(start, 16);

    slot_run run = {0, 0};
    count_vectors(counter, &run, body, vectors, channel_at(chunk, head));
    count_singles(counter, &run, chunk, head, vectors * VECTOR_SAMPLES);
    if (MERGES_RUNS) tally(counter, run.slot, get_local_id(0), run.sum);
}
#endif

KERNEL void count_samples(SPAN(const uchar, samples), key_order order, LENGTH_PARAMETERS,
                          SPAN(const weight_t, weights), bin_rule rule,
                          SPAN(const ordinal_t, thresholds), SPAN(const uchar, edges),
                          edge_rule edges_rule, INDICES(counts), SPAN(uint, twin),
                          count_layout layout) {
    local tally_space space;
#if NO_TABLE
    const bin_edges edges = make_edges(edges_base, edges_first, edges_rule);
    const threshold_source thresholds = &edges;
#else
    const threshold_source thresholds = START(thresholds);
#endif
    residue residues[RESIDUES] = {0};
    counter counter = {&space, make_binning(rule, order, thresholds), INDEX_SPAN(counts), residues};
    const uint slots = CHANNELS * slots_per_channel(&counter);
    const uint chunk = (uint)get_group_id(0) / layout.slices;
    counter.first_slot = ((uint)get_group_id(0) - chunk * layout.slices) * layout.slice_length;
    counter.slot_count = min(layout.slice_length, slots - counter.first_slot);
    counter.columns = layout.columns;
    const sample_chunk samples = {samples_base, samples_first, order, START(weights)};

#if OWNED
    if (chunk) {
        counter.counts.words = START(twin);
        for (size_t i = 0; i < counter.slot_count; i++) START(twin)[counter.first_slot + i] = 0;
    }
    for (uint i = chunk; i < layout.chunks; i += 1 + PRESENT(twin))
        count_chunk(&counter, chunk_at(samples, i, LENGTH, layout));
#else
    clear_tallies(&counter);
    local_barrier();
    count_chunk(&counter, chunk_at(samples, chunk, LENGTH, layout));
    local_barrier();
    spill_tallies(&counter);
#endif
}
