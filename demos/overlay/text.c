#include "text.h"

#include <math.h>
#include <stb_truetype.h>

extern const unsigned char regular_font[], bold_font[];

/* In ems, of DejaVu Sans Mono. */
static const float ADVANCE = 0.602F, CAP_HEIGHT = 0.729F;

enum { CACHED_GLYPHS = 4096, ELLIPSIS = 0x2026 };

typedef struct glyph {
    uint64_t key;
    unsigned char *cover;
    int width, height, left, top;
} glyph;

static const glyph *find_glyph(int character, int em, bool bold) {
    static stbtt_fontinfo faces[2];
    static glyph cache[CACHED_GLYPHS];
    stbtt_fontinfo *face = &faces[bold];
    if (!face->data) stbtt_InitFont(face, bold ? bold_font : regular_font, 0);

    const uint64_t key = ((uint64_t)em << 1 | bold) << 32 | (uint32_t)character;
    glyph *slot = &cache[(key * 0x9E3779B97F4A7C15U >> 32) % CACHED_GLYPHS];
    if (slot->key != key) {
        const float scale = stbtt_ScaleForMappingEmToPixels(face, (float)em);
        stbtt_FreeBitmap(slot->cover, NULL);
        slot->cover = stbtt_GetCodepointBitmap(face, scale, scale, character, &slot->width,
                                               &slot->height, &slot->left, &slot->top);
        slot->key = key;
    }
    return slot;
}

static bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

static int take_character(const char **text) {
    const unsigned lead = (unsigned char)*(*text)++;
    unsigned character = lead & (lead >= 0xE0 ? 0x0FU : lead >= 0xC0 ? 0x1FU : 0x7FU);
    while (continues_character(**text)) character = character << 6 | (*(*text)++ & 0x3F);
    return character < ' ' ? ' ' : (int)(character & 0x1FFFFF);
}

static int count_characters(const char *text) {
    int count = 0;
    for (; *text; count++) take_character(&text);
    return count;
}

/* Sizes and advances are whole pixels, so that every glyph is as crisp as the first. */
static int em_pixels(const canvas *surface, font style) {
    return (int)lroundf(style.size * surface->unit);
}

static int advance_pixels(const canvas *surface, font style) {
    return (int)lroundf((float)em_pixels(surface, style) * ADVANCE);
}

float text_width(const canvas *surface, font style, const char *text) {
    return (float)(count_characters(text) * advance_pixels(surface, style)) / surface->unit;
}

static void draw_glyph(canvas *surface, const glyph *shape, int x, int baseline, colour ink) {
    for (int i = 0; shape->cover && i < shape->width * shape->height; i++) {
        const float cover = (float)shape->cover[i] / 255;
        /* Light strokes on a dark ground look thin unless their edges are strengthened. */
        blend_pixel(surface, x + shape->left + i % shape->width,
                    baseline + shape->top + i / shape->width, ink, cover * (1.4F - 0.4F * cover));
    }
}

void write_left(canvas *surface, box *line, font style, const char *text) {
    const int em = em_pixels(surface, style), advance = advance_pixels(surface, style);
    const int room = (int)(line->width * surface->unit + 0.5F) / advance;
    const int length = count_characters(text), shown = length < room ? length : room;
    const int left = (int)lroundf(line->x * surface->unit);
    const float middle = (line->y + line->height / 2) * surface->unit;
    const int baseline = (int)lroundf(middle + (float)em * CAP_HEIGHT / 2);

    for (int i = 0; i < shown; i++) {
        const int character = i + 1 == shown && shown < length ? ELLIPSIS : take_character(&text);
        draw_glyph(surface, find_glyph(character, em, style.bold), left + i * advance, baseline,
                   style.ink);
    }
    if (shown > 0) cut_left(line, (float)(shown * advance) / surface->unit);
}

void write_right(canvas *surface, box *line, font style, const char *text) {
    box end = cut_right(line, fminf(text_width(surface, style, text), line->width));
    write_left(surface, &end, style, text);
}

void write_centred(canvas *surface, box line, font style, const char *text) {
    cut_left(&line, fmaxf(0, line.width - text_width(surface, style, text)) / 2);
    write_left(surface, &line, style, text);
}
