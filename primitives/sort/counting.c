#include "sort/counting.h"

#include <stdatomic.h>
#include <stdlib.h>

#ifdef __GNUC__
/* NOLINTNEXTLINE(performance-no-int-to-ptr): it may point past the array */
#define PREFETCH_AFTER(address) __builtin_prefetch((const void *)((uintptr_t)(address) + 2048))
#else
#define PREFETCH_AFTER(address) ((void)0)
#endif

enum {
    SHARES = 16, /* of the array, each with a thread and a hash table */
    FEWEST_SLOTS = 1 << 8,
    MOST_SLOTS = 1 << 19,
    MOST_SAMPLES = 1 << 14,
    MOST_PROBES = 64,
    PROBE_STEP = 0x9E37, /* past the neighbours that hash_of keeps together */
    BLOCK = 1 << 14      /* bytes that stay in the cache while they are copied */
};

typedef struct tally {
    uint64_t element;
    uint64_t count; /* 0 in a free slot */
} tally;

/* It counts as full when half of its slots are taken. */
typedef struct table {
    tally *slots;
    size_t mask, taken;
} table;

/* A distinct element, and where its copies end in the result. */
typedef struct run {
    uint64_t ordinal, element, end;
} run;

typedef struct counting {
    uint8_t *array;
    size_t count, size;
    table tables[SHARES];
    atomic_bool has_too_many;
    run *runs;
} counting;

/* Numbers that differ only in their last byte get neighbouring slots, which keeps a narrow range of
 * them in the cache. */
static inline size_t hash_of(uint64_t element) {
    return (size_t)((element >> 8) * UINT64_C(0x9E3779B97F4A7C15) >> 45 ^ element);
}

/* False if the table is full, or crowded by elements that defeat the hash. */
static bool add(table *to, uint64_t element, uint64_t count) {
    for (size_t probe = 0; probe < MOST_PROBES; probe++) {
        tally *slot = &to->slots[(hash_of(element) + probe * PROBE_STEP) & to->mask];
        if (slot->count && slot->element != element) continue;
        if (!slot->count && to->taken++ > to->mask / 2) return false;
        *slot = (tally){element, slot->count + count};
        return true;
    }
    return false;
}

/* Counting pays only while the common elements' slots stay in the cache. With 60,000 equally common
 * ones, an eighth of the sample are repeats. */
static bool sample_repeats(const counting *all) {
    table seen = all->tables[0];
    const size_t samples = adl_min(adl_min(MOST_SAMPLES, seen.mask / 2), all->count);
    const size_t stride = all->count / samples * all->size;
    for (size_t i = 0; i < samples; i++)
        add(&seen, adl_load_bits(all->array + i * stride, all->size), 1);
    memset(seen.slots, 0, (seen.mask + 1) * sizeof *seen.slots);
    return seen.taken < samples - samples / 8;
}

static size_t share_start(const counting *all, size_t share) {
    return adl_min(share * adl_ceil_div(all->count, SHARES), all->count);
}

static inline bool add_all(table *to, const uint8_t *elements, size_t count, size_t size) {
    const table copy = *to; /* which the counts cannot alias */
    for (size_t i = 0; i < count; i++) {
        const uint64_t element = adl_load_bits(elements + i * size, size);
        PREFETCH_AFTER(elements + i * size);
        tally *home = &copy.slots[hash_of(element) & copy.mask];
        /* The element 0 matches a free slot too, and takes it: `taken` is then one short. */
        if (home->element == element) {
            home->count++;
        } else if (!add(to, element, 1)) {
            return false;
        }
    }
    return true;
}

static void count_share(void *context, size_t share) {
    counting *all = context;
    table *own = &all->tables[share];
    const size_t size = all->size, first = share_start(all, share);
    const size_t count = share_start(all, share + 1) - first;
    const uint8_t *elements = all->array + first * size;
    if (all->has_too_many || !(size == 8   ? add_all(own, elements, count, 8)
                               : size == 4 ? add_all(own, elements, count, 4)
                                           : add_all(own, elements, count, size))) {
        all->has_too_many = true;
    }
}

static bool join_tables(table *tables) {
    for (const table *other = tables + 1; other < tables + SHARES; other++) {
        for (const tally *slot = other->slots; slot <= other->slots + other->mask; slot++)
            if (slot->count && !add(tables, slot->element, slot->count)) return false;
    }
    return true;
}

static int compare_runs(const void *a, const void *b) {
    const uint64_t first = ((const run *)a)->ordinal, second = ((const run *)b)->ordinal;
    return (first > second) - (first < second);
}

/* False if different elements have equal keys, as 0 and -0 do: their order is not known. */
static bool list_runs(const table *from, key_order key, run *runs) {
    size_t count = 0;
    for (const tally *slot = from->slots; slot <= from->slots + from->mask; slot++) {
        if (!slot->count) continue;
        runs[count++] =
            (run){adl_ordinal((const uint8_t *)&slot->element, key), slot->element, slot->count};
    }
    qsort(runs, count, sizeof *runs, compare_runs);
    for (size_t i = 1; i < count; i++) {
        if (runs[i].ordinal == runs[i - 1].ordinal) return false;
        runs[i].end += runs[i - 1].end;
    }
    return true;
}

static void write_share(void *context, size_t share) {
    const counting *all = context;
    const size_t end = share_start(all, share + 1);
    size_t at = share_start(all, share);
    for (const run *next = all->runs; at < end; next++) {
        if (next->end <= at) continue;
        uint8_t *to = memcpy(all->array + at * all->size, &next->element, all->size);
        const size_t bytes = (adl_min(next->end, end) - at) * all->size;
        for (size_t done = all->size; done < bytes; done += adl_min(done, BLOCK))
            memcpy(to + done, to, adl_min(adl_min(done, BLOCK), bytes - done));
        at = next->end;
    }
}

bool adl_sort_by_counting(void *array, size_t count, key_order key, size_t room) {
    size_t slots = MOST_SLOTS;
    while (slots * (SHARES + 1) * sizeof(tally) > room) slots /= 2; /* one more for qsort */
    if (slots < FEWEST_SLOTS || sizeof(uint64_t) % key.stride) return false;
    tally *memory = calloc(SHARES * slots, sizeof *memory);
    if (!memory) return false;
    /* The runs take the place of a table that has been joined to the first. */
    counting all = {array, count, key.stride, .runs = (run *)(memory + slots)};
    for (size_t share = 0; share < SHARES; share++)
        all.tables[share] = (table){memory + share * slots, slots - 1};

    all.has_too_many = !sample_repeats(&all);
    if (!all.has_too_many) adl_run_threads(count_share, &all, SHARES);
    const bool is_known =
        !all.has_too_many && join_tables(all.tables) && list_runs(all.tables, key, all.runs);
    if (is_known) adl_run_threads(write_share, &all, SHARES);
    free(memory);
    return is_known;
}
