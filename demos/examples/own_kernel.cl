typedef struct line {
    float slope, offset;
} line;

kernel void apply_line(global float *values, ulong count, constant line *f) {
    const size_t i = get_global_id(0);
    if (i < count) values[i] = f->slope * values[i] + f->offset;
}
