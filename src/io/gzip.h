/* One interface to the gzip libraries. Each stream handles one member at a time. */
#pragma once

#include "base/error.h"

#include <stddef.h>

/* Of a member without a name or a date. */
#define GB_GZIP_HEADER "\x1f\x8b\x08\0\0\0\0\0\0\xff"

/* A step consumes from the front of `in` and fills the front of `out`. */
typedef struct gb_gzip_window {
    const unsigned char *in;
    unsigned char *out;
    uint32_t in_size, out_size;
} gb_gzip_window;

typedef enum gb_gzip_result {
    GB_GZIP_MORE,     /* needs more input or more room */
    GB_GZIP_END,      /* the member is complete, and its checksum right */
    GB_GZIP_DAMAGED,  /* when inflating */
    GB_GZIP_NO_MEMORY /* when inflating */
} gb_gzip_result;

typedef struct gb_gzip_codec {
    void *(*open)(void); /* NULL when memory runs out */
    void (*restart)(void *stream);
    /* `last` tells a deflater that no input follows. */
    gb_gzip_result (*step)(void *stream, gb_gzip_window *window, bool last);
    void (*close)(void *stream);
} gb_gzip_codec;

extern const gb_gzip_codec gb_zlib_inflater, gb_zlib_deflater;

#ifdef GB_HAVE_ISAL
extern const gb_gzip_codec gb_isal_inflater, gb_isal_deflater;
#define gb_fast_inflater gb_isal_inflater
#define gb_fast_deflater gb_isal_deflater
#else
#define gb_fast_inflater gb_zlib_inflater
#define gb_fast_deflater gb_zlib_deflater
#endif

/* The name and version of the library behind the fast codecs. */
const char *gb_gzip_library(void);
/* gzip's checksum, which starts at 0. */
uint32_t gb_crc32(uint32_t crc, const void *bytes, size_t size);
