/* What the sides of a picture show, and in which colours. */
#include "report/picture/picture.h"

#include "base/numbers.h"
#include "problem/builtin/table.h"
#include "problem/plugin/sheets.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void add_to_key(gb_picture_side *side, char character, gb_color color) {
    side->key[strlen(side->key)] = character;
    side->colors[(unsigned char)character] = color;
}

static char cell_of_planes(const void *subject, gb_side side, uint32_t row, uint32_t col) {
    const gb_plane_case *planes = subject;
    const gb_format *format = planes->grid.format;
    if (side == GB_SIDE_INPUT)
        return format->cells[gb_plane_get(&planes->grid.cells, row, col)];
    return format->answer_cells[gb_answer_code(
        side == GB_SIDE_ANSWER ? &planes->answer : &planes->candidate, row, col)];
}

gb_picture gb_picture_of_planes(const gb_plane_case *planes, const gb_verdict *verdict) {
    static const gb_color colors[GB_SIDE_COUNT][4] = {
        [GB_SIDE_INPUT] = {GB_PALE, GB_SLATE},
        [GB_SIDE_ANSWER] = {GB_PALE, GB_BLUE, GB_PAPER, GB_AMBER},
        [GB_SIDE_OUTPUT] = {GB_PALE, GB_FADED_BLUE, GB_PAPER, GB_FADED_AMBER}};
    const gb_grid *grid = &planes->grid;
    gb_picture picture = {.problem = grid->format->name,
                          .cell = cell_of_planes,
                          .subject = planes,
                          .verdict = verdict,
                          .faults = &planes->faults};
    for (int side = 0; side < GB_SIDE_COUNT; side++) {
        const char *cells =
            side == GB_SIDE_INPUT ? grid->format->cells : grid->format->answer_cells;
        picture.sides[side] = (gb_picture_side){.rows = grid->cells.rows, .cols = grid->cells.cols};
        for (int code = 0; code < (side == GB_SIDE_INPUT ? 2 : 4); code++)
            if (cells[code] != '?')
                add_to_key(&picture.sides[side], cells[code], colors[side][code]);
    }
    if (grid->format->parameter_name)
        snprintf(picture.about_answer, sizeof picture.about_answer, "%s: %" PRIu64,
                 grid->format->parameter_name, grid->parameter);
    else if (planes->builtin->check)
        snprintf(picture.about_answer, sizeof picture.about_answer, "one of many that are right");
    return picture;
}

static const gb_byte_grid *sheet_of(const gb_sheets *sheets, gb_side side) {
    return side == GB_SIDE_INPUT    ? &sheets->input
           : side == GB_SIDE_ANSWER ? &sheets->answer
                                    : &sheets->output;
}

static char cell_of_sheets(const void *subject, gb_side side, uint32_t row, uint32_t col) {
    char cell = gb_byte_row(sheet_of(subject, side), row)[col];
    return (char)(cell >= ' ' && cell <= '~' ? cell : '?');
}

/* A character has one colour on all sides. With many characters, the colours repeat. */
static void choose_colors(gb_picture *picture, bool used[GB_SIDE_COUNT][128]) {
    static const gb_color full[] = {GB_BLUE, GB_AMBER, GB_GREEN, GB_SLATE, GB_VIOLET},
                          faded[] = {GB_FADED_BLUE, GB_FADED_AMBER, GB_FADED_GREEN, GB_FADED_SLATE,
                                     GB_FADED_VIOLET};
    size_t taken = 0;
    for (int character = '!'; character <= '~'; character++) {
        bool is_ground = character == '.' || (character == '0' && !used[GB_SIDE_INPUT]['.']);
        size_t next = taken % GB_COUNT(full);
        bool anywhere = false;
        for (int side = 0; side < GB_SIDE_COUNT; side++) {
            if (!used[side][character])
                continue;
            anywhere = true;
            add_to_key(&picture->sides[side], (char)character,
                       is_ground ? GB_PALE : (side == GB_SIDE_OUTPUT ? faded : full)[next]);
        }
        taken += anywhere && !is_ground;
    }
}

gb_picture gb_picture_of_sheets(const gb_sheets *sheets, const gb_verdict *verdict) {
    gb_picture picture = {.problem = sheets->problem,
                          .cell = cell_of_sheets,
                          .subject = sheets,
                          .verdict = verdict,
                          .faults = &sheets->faults};
    snprintf(picture.about_answer, sizeof picture.about_answer, "%s", sheets->about_answer);
    bool used[GB_SIDE_COUNT][128] = {0};
    for (int side = 0; side < GB_SIDE_COUNT; side++) {
        const gb_byte_grid *sheet = sheet_of(sheets, (gb_side)side);
        picture.sides[side] = (gb_picture_side){.rows = sheet->rows, .cols = sheet->cols};
        for (uint32_t row = 0; row < sheet->rows; row++)
            for (uint32_t col = 0; col < sheet->cols; col++)
                used[side][(unsigned char)cell_of_sheets(sheets, (gb_side)side, row, col)] = true;
    }
    choose_colors(&picture, used);
    return picture;
}
