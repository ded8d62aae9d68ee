/* The tiles of the tile sort, by row and by the bytes of an element with its value. */
#ifndef ADL_PRIMITIVES_SORT_SHAPES_H
#define ADL_PRIMITIVES_SORT_SHAPES_H

#include "sort/engine.h"

typedef struct adl_tile_shape {
    uint32_t threads, items;
    uint32_t groups_per_unit; /* that a compute unit should hold at once; it caps the registers */
} adl_tile_shape;

typedef struct adl_sort_shapes {
    size_t bytes;
    adl_tile_shape pass;
    adl_tile_shape small_pass; /* for a small input, and for one work-group with a long segment */
    adl_tile_shape finish;
} adl_sort_shapes;

const adl_sort_shapes *adl_sort_shapes_for(adl_row row, size_t bytes);

#endif
