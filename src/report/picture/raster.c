#include "report/picture/raster.h"

#include "base/numbers.h"

#include <ctype.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

void gb_raster_fill(gb_raster *raster, gb_box box, gb_color color) {
    int left = GB_MAX(box.x, 0), right = GB_MIN(box.x + box.width, raster->width);
    int bottom = GB_MIN(box.y + box.height, raster->height);
    for (int y = GB_MAX(box.y, 0); y < bottom && left < right; y++)
        memset(raster->pixels + (size_t)y * (size_t)raster->width + left, (int)color,
               (size_t)(right - left));
}

void gb_raster_ring(gb_raster *raster, int x, int y, int inner, int outer, gb_color color) {
    for (int down = -outer; down <= outer; down++) {
        for (int across = -outer; across <= outer; across++) {
            int square = down * down + across * across;
            if (square >= inner * inner && square < outer * outer)
                gb_raster_fill(raster, (gb_box){x + across, y + down, 1, 1}, color);
        }
    }
}

/* The font, drawn as it looks. */
static const struct {
    const char *characters;
    const char *rows[GB_GLYPH_HEIGHT];
} sheets[] = {
    {"ABCDEFGHIJKLMN",
     {".###. ####. .#### ####. ##### ##### .#### #...# .###. ....# #...# #.... #...# #...#",
      "#...# #...# #.... #...# #.... #.... #.... #...# ..#.. ....# #..#. #.... ##.## ##..#",
      "#...# #...# #.... #...# #.... #.... #.... #...# ..#.. ....# #.#.. #.... #.#.# ##..#",
      "##### ####. #.... #...# ####. ####. #..## ##### ..#.. ....# ##... #.... #.#.# #.#.#",
      "#...# #...# #.... #...# #.... #.... #...# #...# ..#.. ....# #.#.. #.... #...# #..##",
      "#...# #...# #.... #...# #.... #.... #...# #...# ..#.. #...# #..#. #.... #...# #..##",
      "#...# ####. .#### ####. ##### #.... .###. #...# .###. .###. #...# ##### #...# #...#"}},
    {"OPQRSTUVWXYZ#.",
     {".###. ####. .###. ####. .#### ##### #...# #...# #...# #...# #...# ##### .#.#. .....",
      "#...# #...# #...# #...# #.... ..#.. #...# #...# #...# #...# #...# ....# .#.#. .....",
      "#...# #...# #...# #...# #.... ..#.. #...# #...# #...# .#.#. .#.#. ...#. ##### .....",
      "#...# ####. #...# ####. .###. ..#.. #...# #...# #.#.# ..#.. ..#.. ..#.. .#.#. .....",
      "#...# #.... #.#.# #...# ....# ..#.. #...# .#.#. #.#.# .#.#. ..#.. .#... ##### .....",
      "#...# #.... #..#. #...# ....# ..#.. #...# .#.#. ##.## #...# ..#.. #.... .#.#. .....",
      ".###. #.... .##.# #...# ####. ..#.. .###. ..#.. #...# #...# ..#.. ##### .#.#. ..#.."}},
    {"0123456789,:-?",
     {".###. ..#.. .###. ####. #..#. ##### .###. ##### .###. .###. ..... ..... ..... .###.",
      "#...# .##.. #...# ....# #..#. #.... #.... ....# #...# #...# ..... ..... ..... #...#",
      "#..## ..#.. ....# ....# #..#. ####. #.... ...#. #...# #...# ..... ..#.. ..... ....#",
      "#.#.# ..#.. ..##. .###. ##### ....# ####. ...#. .###. .#### ..... ..... .###. ..##.",
      "##..# ..#.. .#... ....# ...#. ....# #...# ..#.. #...# ....# ..... ..... ..... ..#..",
      "#...# ..#.. #.... ....# ...#. ....# #...# ..#.. #...# ....# ..#.. ..#.. ..... .....",
      ".###. .###. ##### ####. ...#. ####. .###. ..#.. .###. .###. .#... ..... ..... ..#.."}},
    {"!\"$%&'()*+/;<",
     {"..#.. .#.#. ..#.. ##... .##.. ..#.. ...#. .#... ..... ..... ....# ..... ...#.",
      "..#.. .#.#. .#### ##..# #..#. ..#.. ..#.. ..#.. #.#.# ..#.. ....# ..... ..#..",
      "..#.. ..... #.#.. ...#. #.#.. ..... .#... ...#. .###. ..#.. ...#. ..#.. .#...",
      "..#.. ..... .###. ..#.. .#... ..... .#... ...#. ##### ##### ..#.. ..... #....",
      "..#.. ..... ..#.# .#... #.#.# ..... .#... ...#. .###. ..#.. .#... ..... .#...",
      "..... ..... ####. #..## #..#. ..... ..#.. ..#.. #.#.# ..#.. #.... ..#.. ..#..",
      "..#.. ..... ..#.. ...## .##.# ..... ...#. .#... ..... ..... #.... .#... ...#."}},
    {"=>@[\\]^_`{|}~",
     {"..... .#... .###. .###. #.... .###. ..#.. ..... .#... ...## ..#.. ##... .....",
      "..... ..#.. #...# .#... #.... ...#. .#.#. ..... ..#.. ..#.. ..#.. ..#.. .....",
      "##### ...#. #.### .#... .#... ...#. #...# ..... ..... ..#.. ..#.. ..#.. .#...",
      "..... ....# #.#.# .#... ..#.. ...#. ..... ..... ..... ##... ..#.. ...## #.#.#",
      "##### ...#. #.### .#... ...#. ...#. ..... ..... ..... ..#.. ..#.. ..#.. ...#.",
      "..... ..#.. #.... .#... ....# ...#. ..... ..... ..... ..#.. ..#.. ..#.. .....",
      "..... .#... .###. .###. ....# .###. ..... ##### ..... ...## ..#.. ##... ....."}},
};

static void draw_glyph(gb_raster *raster, gb_box dot, gb_color color, const char *const *rows,
                       ptrdiff_t index) {
    for (int row = 0; row < GB_GLYPH_HEIGHT; row++)
        for (int col = 0; col < GB_GLYPH_WIDTH; col++)
            if (rows[row][index * GB_GLYPH_PITCH + col] == '#')
                gb_raster_fill(raster,
                               (gb_box){dot.x + col * dot.width, dot.y + row * dot.height,
                                        dot.width, dot.height},
                               color);
}

int gb_raster_text(gb_raster *raster, int x, int y, int scale, gb_color color, const char *text) {
    for (; *text; text++, x += GB_GLYPH_PITCH * scale) {
        for (size_t i = 0; i < GB_COUNT(sheets); i++) {
            const char *found = strchr(sheets[i].characters, toupper((unsigned char)*text));
            if (found)
                draw_glyph(raster, (gb_box){x, y, scale, scale}, color, sheets[i].rows,
                           found - sheets[i].characters);
        }
    }
    return x;
}

/* With more than 16 colours, libpng keeps a byte for each pixel. */
static const png_color palette[32] = {
    [GB_PAPER] = {255, 255, 255},       [GB_INK] = {20, 24, 31},
    [GB_PALE] = {232, 236, 241},        [GB_SLATE] = {74, 85, 101},
    [GB_BLUE] = {20, 96, 170},          [GB_AMBER] = {240, 176, 32},
    [GB_FADED_BLUE] = {182, 204, 228},  [GB_FADED_AMBER] = {246, 222, 165},
    [GB_ALARM] = {200, 40, 0},          [GB_GREEN] = {40, 150, 120},
    [GB_VIOLET] = {150, 110, 200},      [GB_FADED_GREEN] = {186, 222, 210},
    [GB_FADED_SLATE] = {190, 195, 203}, [GB_FADED_VIOLET] = {218, 204, 236}};

bool gb_raster_write_png(const gb_raster *raster, gb_sink *sink, gb_error *error) {
    /* The default level of compression takes seconds on a large random grid. */
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)raster->width,
                       .height = (png_uint_32)raster->height,
                       .format = PNG_FORMAT_RGB_COLORMAP,
                       .flags = PNG_IMAGE_FLAG_FAST,
                       .colormap_entries = GB_COUNT(palette)};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *bytes = gb_allocate(size, 1, error);
    bool written = bytes && (png_image_write_to_memory(&image, bytes, &size, false, raster->pixels,
                                                       0, palette) ||
                             gb_fail(error, GB_ERROR_SYSTEM, "libpng: %s", image.message));
    if (written)
        gb_sink_write(sink, bytes, size);
    free(bytes);
    return written;
}
