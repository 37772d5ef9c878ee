#include "report/picture/raster.h"

#include <png.h>
#include <setjmp.h>

static const png_color palette[GB_COLOR_COUNT] = {
    [GB_PAPER] = {255, 255, 255},       [GB_INK] = {20, 24, 31},
    [GB_PALE] = {232, 236, 241},        [GB_SLATE] = {74, 85, 101},
    [GB_BLUE] = {20, 96, 170},          [GB_AMBER] = {240, 176, 32},
    [GB_FADED_BLUE] = {182, 204, 228},  [GB_FADED_AMBER] = {246, 222, 165},
    [GB_ALARM] = {200, 40, 0},          [GB_GREEN] = {40, 150, 120},
    [GB_VIOLET] = {150, 110, 200},      [GB_FADED_GREEN] = {186, 222, 210},
    [GB_FADED_SLATE] = {190, 195, 203}, [GB_FADED_VIOLET] = {218, 204, 236}};

static void on_error(png_structp png, png_const_charp message) {
    gb_error_set(png_get_error_ptr(png), GB_ERROR_SYSTEM, 0, 0, "libpng: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void on_bytes(png_structp png, png_bytep bytes, size_t size) {
    gb_sink_write(png_get_io_ptr(png), bytes, size);
}

static void on_flush(png_structp png) {
    (void)png;
}

static void write_rows(png_structp png, const gb_raster *raster) {
    for (size_t y = 0; y < (size_t)raster->height; y++)
        png_write_row(png, raster->pixels + y * (size_t)raster->width);
}

static bool encode(png_structp png, png_infop info, const gb_raster *raster) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_IHDR(png, info, (png_uint_32)raster->width, (png_uint_32)raster->height, 8,
                 PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_PLTE(png, info, palette, GB_COLOR_COUNT);
    /* The default level takes seconds on a large random grid. */
    png_set_compression_level(png, 2);
    png_write_info(png, info);
    write_rows(png, raster);
    png_write_end(png, info);
    return true;
}

bool gb_raster_write_png(const gb_raster *raster, gb_sink *sink, gb_error *error) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    if (info)
        png_set_write_fn(png, sink, on_bytes, on_flush);
    bool written = info ? encode(png, info, raster) : gb_fail_memory(error);
    png_destroy_write_struct(&png, &info);
    return written;
}
