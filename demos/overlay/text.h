/* Lines of UTF-8 in the embedded monospaced font. For one thread only. */
#ifndef OVERLAY_TEXT_H
#define OVERLAY_TEXT_H

#include "canvas.h"

typedef struct font {
    float size; /* the em, in units */
    colour ink;
    bool bold;
} font;

float text_width(const canvas *surface, font style, const char *text);

/* Each draws at one end of `line`, centred in its height, and cuts off the width that it used. Text
 * that does not fit ends in an ellipsis. */
void write_left(canvas *surface, box *line, font style, const char *text);
void write_right(canvas *surface, box *line, font style, const char *text);

void write_centred(canvas *surface, box line, font style, const char *text);

#endif
