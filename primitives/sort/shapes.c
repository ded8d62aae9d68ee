#include "sort/shapes.h"

enum { SIZE_CLASSES = 5 };

static const adl_sort_shapes nvidia_shapes[SIZE_CLASSES] = {
    {4, {256, 48, 3}, {512, 9, 3}},  {8, {256, 32, 3}, {512, 9, 2}},
    {12, {256, 32, 2}, {512, 9, 2}}, {16, {256, 24, 2}, {512, 8, 2}},
    {24, {256, 16, 2}, {512, 6, 2}},
};

/* These fit 32 KiB of local memory. */
static const adl_sort_shapes gpu_shapes[SIZE_CLASSES] = {
    {4, {256, 20, 4}, {256, 8, 4}}, {8, {256, 10, 4}, {256, 6, 4}}, {12, {256, 7, 4}, {256, 4, 4}},
    {16, {256, 5, 4}, {256, 3, 4}}, {24, {256, 3, 4}, {256, 2, 4}},
};

const adl_sort_shapes *adl_sort_shapes_for(adl_row row, size_t bytes) {
    const adl_sort_shapes *shapes = row == ADL_ROW_NVIDIA ? nvidia_shapes : gpu_shapes;
    while (shapes->bytes < bytes) shapes++;
    return shapes;
}
