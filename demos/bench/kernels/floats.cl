kernel void triad(global const float *a, global const float *b, global float *c, ulong count) {
    const size_t i = get_global_id(0);
    if (i < count) c[i] += a[i] * b[i];
}

kernel void saxpy(float a, global const float *x, global float *y, ulong count) {
    const size_t i = get_global_id(0);
    if (i < count) y[i] += a * x[i];
}
