/* Long integers, least significant word first. A result has one word more than the operands.
 *
 *   WORD        ushort, uint or ulong
 *   DIGIT_BITS  how many of a word's bits hold its digit, where the rest are spare */
#if !defined(WORD) || !defined(DIGIT_BITS)
#error "WORD and DIGIT_BITS must be defined"
#endif

#define JOIN(a, b) JOIN_(a, b)
#define JOIN_(a, b) a##b

/* A word keeps its digit and takes its neighbour's overflow, which its spare bits have room for. */
kernel void add_with_spare_bits(global const WORD *a, global const WORD *b, global WORD *sum,
                                ulong count) {
    const size_t i = get_global_id(0);
    if (i > count) return;
    const WORD own = i < count ? a[i] + b[i] : 0, lower = i > 0 ? a[i - 1] + b[i - 1] : 0;
    sum[i] = (own & (((WORD)1 << DIGIT_BITS) - 1)) + (lower >> DIGIT_BITS);
}

/* With full words a carry may cross the whole number, so there are three steps. Each work-item adds
 * a run of words as if no carry came in, and leaves a mark. A scan of the marks' maximum then finds
 * the nearest run below that does not just pass a carry on. Last, the carries go in. */
#define RUN 16
typedef JOIN(WORD, RUN) run_vector;
typedef union {
    run_vector all;
    WORD word[RUN];
} run;

/* The mark is 0 if the run would pass a carry on. Otherwise it rises with the run's place, and its
 * low bit is the carry out. */
static void add_run(run x, run y, size_t place, global run_vector *sum, global uint *marks) {
    WORD carry = 0, common = ~(WORD)0;
#pragma unroll
    for (int i = 0; i < RUN; i++) {
        const WORD partial = x.word[i] + y.word[i];
        x.word[i] = partial + carry;
        carry = (partial < y.word[i]) | (x.word[i] < partial);
        common &= x.word[i];
    }
    sum[place] = x.all;
    marks[place] = common == (WORD) ~(WORD)0 ? 0 : 2 * (uint)(place + 1) + (uint)carry;
}

/* In these two, the work-item after the last run writes the top word. */
kernel void add_runs(global const run_vector *a, global const run_vector *b, global run_vector *sum,
                     global uint *marks, ulong runs) {
    const size_t place = get_global_id(0);
    if (place == runs) *(global WORD *)(sum + runs) = 0;
    if (place >= runs) return;
    const run x = {a[place]}, y = {b[place]};
    add_run(x, y, place, sum, marks);
}

/* A product is the low halves of its words' products plus, one word up, their high halves. */
kernel void multiply_runs(global const run_vector *a, ulong factor, global run_vector *product,
                          global uint *marks, ulong runs) {
    const size_t place = get_global_id(0);
    if (place > runs) return;
    const WORD by = (WORD)factor;
    const WORD below = place ? mul_hi(((global const WORD *)a)[place * RUN - 1], by) : 0;
    if (place == runs) {
        *(global WORD *)(product + runs) = below;
        return;
    }
    const run x = {a[place]}, low = {x.all * by};
    run high;
    high.word[0] = below;
#pragma unroll
    for (int i = 1; i < RUN; i++) high.word[i] = mul_hi(x.word[i - 1], by);
    add_run(low, high, place, product, marks);
}

/* `marks` has been scanned, inclusively. A carry that leaves a run was counted in that. */
kernel void carry_into_runs(global WORD *words, global const uint *marks, ulong runs) {
    const size_t place = get_global_id(0) + 1;
    if (place > runs || !(marks[place - 1] & 1)) return;
    const size_t end = place * RUN + (place < runs ? RUN : 1);
    for (size_t i = place * RUN; i < end; i++)
        if (++words[i]) break;
}
