#include "sort/shapes.h"

enum { SIZE_CLASSES = 5 };

/* Runs that end inside a 32-byte sector slow an H100's stores, so a pass takes the longest tile
 * that fits. There, 2^28 elements of 4, 8 and 12 bytes take 0.96, 1.9 and 2.8 ms a pass,
 * and 1.1, 1.7 and 2.6 ms to finish. A finishing tile holds the buckets that two digits leave of
 * 2^28 keys. */
static const adl_sort_shapes nvidia_shapes[SIZE_CLASSES] = {
    {4, {256, 64, 2}, {512, 16, 2}, {256, 18, 4}}, {8, {512, 48, 1}, {512, 12, 2}, {256, 18, 3}},
    {12, {512, 32, 1}, {512, 8, 2}, {256, 18, 2}}, {16, {512, 22, 1}, {512, 8, 2}, {256, 18, 2}},
    {24, {512, 14, 1}, {512, 6, 2}, {256, 12, 2}},
};

/* These fit 32 KiB of local memory. */
static const adl_sort_shapes gpu_shapes[SIZE_CLASSES] = {
    {4, {256, 20, 4}, {256, 12, 4}, {256, 10, 4}}, {8, {256, 10, 4}, {256, 6, 4}, {256, 6, 4}},
    {12, {256, 7, 4}, {256, 4, 4}, {256, 4, 4}},   {16, {256, 5, 4}, {256, 3, 4}, {256, 4, 4}},
    {24, {256, 3, 4}, {256, 2, 4}, {256, 2, 4}},
};

const adl_sort_shapes *adl_sort_shapes_for(adl_row row, size_t bytes) {
    const adl_sort_shapes *shapes = row == ADL_ROW_NVIDIA ? nvidia_shapes : gpu_shapes;
    while (shapes->bytes < bytes) shapes++;
    return shapes;
}
