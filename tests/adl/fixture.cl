/* The kernels of the device layer's tests: one program, so that it is compiled once. */

kernel void add(global uint *base, ulong first, ulong count, uint amount) {
    const size_t i = get_global_id(0);
    if (i < count) base[first + i] += amount;
}

/* Each cell receives its own place, and the last one the size of the grid. */
kernel void locate(global uint *cells, uint width, uint height) {
    const uint x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height) cells[y * width + x] = y << 16 | x;
    if (x + y == 0) cells[width * height] = get_global_size(1) << 16 | get_global_size(0);
}

typedef struct {
    uint place, value;
} entry;

kernel void enter(global uint *table, constant entry *given) {
    table[given->place] = given->value;
}

kernel void echo(global ulong *out, int i32, long i64, float f32, ulong f64, entry record,
                 global const uint *base, ulong first) {
    out[0] = i32;
    out[1] = i64;
    out[2] = as_uint(f32);
    out[3] = f64;
    out[4] = record.place + record.value;
    out[5] = base ? base[first] : 99 + first;
}

kernel void reverse(global uint *numbers, local uint *room) {
    const size_t i = get_local_id(0);
    room[i] = numbers[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    numbers[i] = room[get_local_size(0) - 1 - i];
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void alone(global uint *group_size) {
    *group_size = get_local_size(0);
}
