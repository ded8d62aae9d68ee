/* A pixel's new grey is the share of all pixels that are no brighter than it. */
kernel void equalise(global uchar *base, ulong first, ulong count, global const uint *no_brighter) {
    global uchar *pixels = base + first;
    const size_t i = get_global_id(0);
    if (i < count) pixels[i] = 255UL * no_brighter[pixels[i]] / count;
}
