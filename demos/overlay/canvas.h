/* Antialiased drawing in memory, which needs no display and leaves the GPU to the sort. Lengths are
 * in units, which the canvas turns into pixels, so that a picture is sharp at any size. */
#ifndef OVERLAY_CANVAS_H
#define OVERLAY_CANVAS_H

#include <adl/core.h>

typedef uint32_t colour; /* 0xRRGGBB */

typedef struct point {
    float x, y;
} point;

typedef struct box {
    float x, y, width, height;
} box;

typedef struct canvas {
    colour *pixels;
    int width, height;
    float unit; /* in pixels */
} canvas;

/* Each takes a strip off one side of `from`, and returns it. */
box cut_top(box *from, float height);
box cut_bottom(box *from, float height);
box cut_left(box *from, float width);
box cut_right(box *from, float width);

box inset(box area, float x, float y);

/* `a` at 0, `b` at 1. */
colour mix(colour a, colour b, float share);

/* Pixels outside the canvas are ignored, here and below. */
void blend_pixel(canvas *surface, int x, int y, colour ink, float opacity);

/* Edges fall on whole pixels. */
void fill_box(canvas *surface, box area, colour ink);
void fill_rounded(canvas *surface, box area, float radius, colour ink);

typedef struct pen {
    colour ink;
    float width, opacity;
} pen;

/* Strokes run from left to right. A curve leaves and arrives level. */
void stroke_line(canvas *surface, point from, point to, pen style);
void stroke_curve(canvas *surface, point from, point to, pen style);

/* Rises from 0 to 1 as `t` does, and is level at both ends. */
float ease(float t);

adl_status canvas_save_png(const canvas *surface, const char *path);

#endif
