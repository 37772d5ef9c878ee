#include "report/picture/raster.h"

#include "base/numbers.h"

#include <ctype.h>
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
