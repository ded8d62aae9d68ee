/* The world is a square of SIDE by SIDE cells, each as wide as a particle reaches. */

kernel void find_cells(global const float2 *particles, uint count, global uint *cells) {
    const size_t i = get_global_id(0);
    if (i < count) cells[i] = (uint)particles[i].y * SIDE + (uint)particles[i].x;
}

/* The particles are in the order of their cells, so three cells of a row are one stretch. */
kernel void count_neighbours(global const float2 *particles, uint count, global const uint *starts,
                             global uint *neighbours) {
    const size_t i = get_global_id(0);
    if (i >= count) return;
    const int2 first = max(convert_int2(particles[i]) - 1, 0);
    const int2 last = min(convert_int2(particles[i]) + 1, SIDE - 1);

    uint found = 0;
    for (int row = first.y; row <= last.y; row++) {
        for (uint j = starts[row * SIDE + first.x]; j < starts[row * SIDE + last.x + 1]; j++) {
            const float2 apart = particles[j] - particles[i];
            found += j != i && dot(apart, apart) < 1;
        }
    }
    neighbours[i] = found;
}
