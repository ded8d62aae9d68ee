#include "theme.h"

colour spectrum(float quantile) {
    static const colour stops[] = {0x2CF0CF, 0x1FA8FF, 0x4A5BFF, 0x9B3DF5,
                                   0xF03AA8, 0xFF6A4D, 0xFFAE3D, 0xFFEC8A};
    const int last = sizeof stops / sizeof *stops - 1;
    const float along = quantile * (float)last;
    const int below = (int)along < last ? (int)along : last - 1;
    return mix(stops[below], stops[below + 1], along - (float)below);
}

colour phase_colour(phase which) {
    static const colour colours[PHASE_COUNT] = {0x2CDCDA, 0xA385FF, 0xFFAE3D};
    return colours[which];
}

void draw_mark(canvas *surface, box area) {
    enum { BARS = 4 };
    const float pitch = area.width / (BARS - 0.25F);
    for (int bar = 0; bar < BARS; bar++) {
        box column = cut_left(&area, pitch);
        column = cut_bottom(&column, area.height * (float)(bar + 1) / BARS);
        column.width *= 0.75F;
        fill_rounded(surface, column, pitch / 5, spectrum(0.02F + 0.28F * (float)bar));
    }
}
