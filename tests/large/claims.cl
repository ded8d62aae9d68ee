/* Rules that make data, sum it, or count its faults. Each sees an index i below n, three spans a, b
 * and c, and two numbers p and q. What it returns for every i is added to one total. */

#define RULE(name, A, B, C)                                                                        \
    ulong name##_at(ulong i, ulong n, global A *a, global B *b, global C *c, ulong p, ulong q);    \
    kernel void name(global A *a, ulong a_first, global B *b, ulong b_first, global C *c,          \
                     ulong c_first, ulong n, ulong p, ulong q, long sign, global uint *total) {    \
        ulong sum = 0;                                                                             \
        for (ulong i = get_global_id(0); i < n; i += get_global_size(0))                           \
            sum += name##_at(i, n, a + a_first, b + b_first, c + c_first, p, q);                   \
        add_to(total, sign *sum);                                                                  \
    }                                                                                              \
    ulong name##_at(ulong i, ulong n, global A *a, global B *b, global C *c, ulong p, ulong q)

static void add_to(global uint *total, ulong amount) {
    if (!amount) return;
    const uint low = (uint)amount;
    const uint carry = atomic_add(&total[0], low) > ~low;
    atomic_add(&total[1], (uint)(amount >> 32) + carry);
}

static ulong noise(ulong x) {
    x = (x + 1) * 0x9E3779B97F4A7C15;
    x = (x ^ x >> 32) * 0xBF58476D1CE4E5B9;
    return x ^ x >> 29;
}

RULE(set_bytes, uchar, uchar, uchar) {
    a[i] = (uchar)p;
    return 0;
}

RULE(other_bytes, uchar, uchar, uchar) {
    return a[i] != p;
}

/* Sorts. */

/* Each key is the AND of q random words, from the seed p. */
RULE(make_keys, uint, uchar, uchar) {
    uint key = UINT_MAX;
    for (ulong word = 0; word < q; word++) key &= (uint)noise(i + (p << 40) + (word << 36));
    a[i] = key;
    return 0;
}

/* Stays the same if keys only move inside their segments of p. */
RULE(key_checksum, uint, uchar, uchar) {
    return noise(a[i] + (i / p << 32));
}

RULE(keys_out_of_order, uint, uchar, uchar) {
    return i && a[i - 1] > a[i] && i % p;
}

/* The value is the pair's first place, as far as 32 bits count. */
RULE(make_pairs, ushort, uint, uchar) {
    b[i] = (uint)min(i, (ulong)UINT_MAX);
    a[i] = (ushort)noise(b[i]);
    return 0;
}

RULE(pairs_out_of_order, ushort, uint, uchar) {
    return a[i] != (ushort)noise(b[i]) ||
           (i && upsample((uint)a[i - 1], b[i - 1]) > upsample((uint)a[i], b[i]));
}

static bool comes_before(global uint *keys, ulong one, ulong other) {
    return keys[one] < keys[other] || (keys[one] == keys[other] && one < other);
}

/* Indices b into the p keys a. With no fault, none repeats. */
RULE(indices_out_of_order, uint, ulong, uchar) {
    return b[i] >= p || (i && (b[i - 1] >= p || !comes_before(a, b[i - 1], b[i])));
}

RULE(keys_before, uint, ulong, uchar) {
    return comes_before(a, i, b[0]);
}

/* Scans and sums of bytes, in segments of p. */

RULE(make_bytes, uchar, uchar, uchar) {
    a[i] = (uchar)(noise(i) & p);
    return 0;
}

RULE(byte_sum, uchar, uchar, uchar) {
    return a[i];
}

RULE(wrong_prefixes, uchar, uint, uchar) {
    return b[i] != (i % p ? b[i - 1] + a[i - 1] : 0);
}

/* Of q bytes. */
RULE(wrong_sums, uchar, ulong, uchar) {
    ulong sum = 0;
    for (ulong at = i * p; at < min(i * p + p, q); at++) sum += a[at];
    return b[i] != sum;
}

/* Selections and runs. Three of every four elements are marked, so a formula finds the k-th. */

static ulong unmarked(ulong k) {
    return 4 * k + 1 + (uint)noise(k) % 3;
}

static ulong marked(ulong k) {
    const ulong at = k / 3 * 4 + k % 3;
    return at + (at >= unmarked(k / 3));
}

RULE(make_marks, uchar, uchar, uchar) {
    a[i] = i != unmarked(i / 4);
    return 0;
}

/* b is a's c[0] marked elements; then the others if q, and otherwise the byte p. */
RULE(wrong_selections, uchar, uchar, ulong) {
    if (marked(i) < n) return i >= c[0] || b[i] != a[marked(i)];
    return i < c[0] || b[i] != (q ? a[min(unmarked(i - c[0]), n - 1)] : p);
}

/* A run starts at each mark, and its key is its number. */
RULE(make_runs, uchar, uchar, uchar) {
    a[i] = (uchar)(i / 4 * 3 + i % 4 - (i >= unmarked(i / 4)));
    return 0;
}

RULE(wrong_run_keys, uchar, uchar, ulong) {
    return marked(i) < n ? i >= c[0] || a[i] != (uchar)i : i < c[0] || a[i] != p;
}

RULE(wrong_run_lengths, ulong, uchar, uchar) {
    return marked(i) < n && a[i] != min(marked(i + 1), n) - marked(i);
}

RULE(wrong_run_sums, uchar, uchar, uchar) {
    uchar sum = 0;
    for (ulong at = marked(i); at < min(marked(i + 1), n); at++) sum += a[at];
    return b[i] != (marked(i) < n ? sum : p);
}

/* Moves. */

/* Counts up, saying each number p times. */
RULE(make_steps, uint, uchar, uchar) {
    a[i] = (uint)(i / p);
    return 0;
}

RULE(wrong_steps, uint, uchar, uchar) {
    return a[i] != (uint)(i / p);
}

/* From n - 1 to 0, but no higher than 32 bits count. */
RULE(make_countdown, uint, uchar, uchar) {
    a[i] = (uint)min(n - 1 - i, (ulong)UINT_MAX);
    return 0;
}

/* Leaves out the place that two indices of a countdown may name, and any after it. */
RULE(not_reversed, uchar, uchar, uchar) {
    return i < UINT_MAX && b[i] != a[n - 1 - i];
}
