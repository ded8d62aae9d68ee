/* The plainest kernels that move memory: a work-item for each word. */

kernel void copy_vectors(global const uint4 *from, global uint4 *to, ulong count) {
    const size_t i = get_global_id(0);
    if (i < count) to[i] = from[i];
}

kernel void zero_32(global uint *to, ulong count) {
    const size_t i = get_global_id(0);
    if (i < count) to[i] = 0;
}

kernel void zero_64(global ulong *to, ulong count) {
    const size_t i = get_global_id(0);
    if (i < count) to[i] = 0;
}
