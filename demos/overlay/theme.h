/* The demo's colours and type. */
#ifndef OVERLAY_THEME_H
#define OVERLAY_THEME_H

#include "text.h"
#include "workload.h"

enum {
    BACKGROUND = 0x090B12,
    PANEL = 0x11141F,
    RULE = 0x222738,
    FAINT = 0x737C99,
    MUTED = 0xA0A9C3,
    BRIGHT = 0xF1F4FC,
    GOOD = 0x4BE3A1,
    BUSY = 0xFFCF5C,
    BAD = 0xFF5C6C
};

#define CAPTION(ink) ((font){12, (ink)})
#define BODY(ink) ((font){13, (ink)})
#define HEADING(ink) ((font){13, (ink), true})

/* The colour of a key: cool for the least, at 0, and warm for the greatest, at 1. */
colour spectrum(float quantile);

colour phase_colour(phase which);

/* The project's mark: bars in rising order. */
void draw_mark(canvas *surface, box area);

#endif
