#include "io/gzip.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>

typedef struct inflater {
    struct inflate_state state;
    /* Kept here because isal_inflate forgets a header that comes in two pieces. */
    struct isal_gzip_header header;
    size_t header_bytes; /* taken so far */
    bool in_body;
} inflater;

typedef struct deflater {
    struct isal_zstream state;
    uint8_t level_buffer[ISAL_DEF_LVL1_DEFAULT];
} deflater;

static void *open_inflater(void) {
    return malloc(sizeof(inflater));
}

static void restart_inflater(void *stream) {
    inflater *self = stream;
    isal_inflate_init(&self->state);
    self->state.crc_flag = ISAL_GZIP_NO_HDR_VER;
    self->header = (struct isal_gzip_header){0};
    isal_gzip_header_init(&self->header);
    self->header_bytes = 0;
    self->in_body = false;
}

/* ISA-L overlooks these flags, which announce header fields that nobody can skip. */
static bool has_reserved_flags(const inflater *self, const gb_gzip_window *window) {
    enum {
        FLAGS_AT = 3,
        RESERVED = 0xe0
    };
    return self->header_bytes <= FLAGS_AT && self->header_bytes + window->in_size > FLAGS_AT &&
           window->in[FLAGS_AT - self->header_bytes] & RESERVED;
}

static gb_gzip_result step_inflater(void *stream, gb_gzip_window *window, bool last) {
    (void)last;
    inflater *self = stream;
    struct inflate_state *state = &self->state;
    state->next_in = (uint8_t *)window->in;
    state->avail_in = window->in_size;
    state->next_out = window->out;
    state->avail_out = window->out_size;
    int status = ISAL_DECOMP_OK;
    if (!self->in_body) {
        if (has_reserved_flags(self, window))
            return GB_GZIP_DAMAGED;
        status = isal_read_gzip_header(state, &self->header);
        self->header_bytes += window->in_size - state->avail_in;
        self->in_body = status == ISAL_DECOMP_OK;
    }
    if (self->in_body)
        status = isal_inflate(state);
    *window = (gb_gzip_window){state->next_in, state->next_out, state->avail_in, state->avail_out};
    if (status != ISAL_DECOMP_OK && status != ISAL_END_INPUT)
        return GB_GZIP_DAMAGED;
    return state->block_state == ISAL_BLOCK_FINISH ? GB_GZIP_END : GB_GZIP_MORE;
}

static void *open_deflater(void) {
    return calloc(1, sizeof(deflater));
}

static void restart_deflater(void *stream) {
    deflater *self = stream;
    isal_deflate_init(&self->state);
    self->state.gzip_flag = IGZIP_GZIP;
    self->state.level = 1;
    self->state.level_buf = self->level_buffer;
    self->state.level_buf_size = sizeof self->level_buffer;
}

static gb_gzip_result step_deflater(void *stream, gb_gzip_window *window, bool last) {
    struct isal_zstream *state = &((deflater *)stream)->state;
    state->next_in = (uint8_t *)window->in;
    state->avail_in = window->in_size;
    state->next_out = window->out;
    state->avail_out = window->out_size;
    state->end_of_stream = last;
    int status = isal_deflate(state);
    *window = (gb_gzip_window){state->next_in, state->next_out, state->avail_in, state->avail_out};
    if (status != COMP_OK)
        return GB_GZIP_DAMAGED;
    return state->internal_state.state == ZSTATE_END ? GB_GZIP_END : GB_GZIP_MORE;
}

const gb_gzip_codec gb_isal_inflater = {open_inflater, restart_inflater, step_inflater, free};
const gb_gzip_codec gb_isal_deflater = {open_deflater, restart_deflater, step_deflater, free};

const char *gb_gzip_library(void) {
    return "ISA-L " GB_ISAL_VERSION;
}

uint32_t gb_crc32(uint32_t crc, const void *bytes, size_t size) {
    return crc32_gzip_refl(crc, bytes, size);
}
