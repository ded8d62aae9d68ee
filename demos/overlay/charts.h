/* The three panels under the picture. Each is empty until the first round. */
#ifndef OVERLAY_CHARTS_H
#define OVERLAY_CHARTS_H

#include "canvas.h"
#include "report.h"

void draw_histogram(canvas *surface, box area, const report *results);
void draw_kernels(canvas *surface, box area, const report *results);
void draw_rates(canvas *surface, box area, const report *results);

#endif
