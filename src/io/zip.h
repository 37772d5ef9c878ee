/* Reading a zip archive's members in place, on any number of threads. libzip finds their bytes, and
 * the gzip library, which is several times as fast, inflates and checks them. */
#pragma once

#include "io/stage.h"

#include <pthread.h>

typedef struct gb_zip {
    struct zip *handle;
    pthread_mutex_t lock; /* over the handle and `damage` */
    const char *path;
    bool damaged; /* atomic; a member that was read proved so, as `damage` says */
    gb_error damage;
    struct gb_zip *next; /* the owner's */
} gb_zip;

/* One that is stored or deflated. */
typedef struct gb_zip_member {
    gb_zip *zip;
    const char *name;
    uint64_t index, size;
    uint32_t crc;
    bool deflated;
} gb_zip_member;

/* All zero is closed. It keeps its memory from one member to the next. */
typedef struct gb_zip_reader {
    gb_stage packed;
    gb_gunzip_stage gunzip;
    const gb_zip_member *member;
    struct zip_file *file; /* NULL while closed, and after a failure */
    uint64_t given;
} gb_zip_reader;

bool gb_zip_open_member(gb_zip_reader *reader, const gb_zip_member *member, gb_error *error);
/* As a stage's `pull`. The member has proved sound once *ended is set. */
bool gb_zip_pull(gb_zip_reader *reader, gb_buffer *out, bool *ended, gb_error *error);
void gb_zip_close_member(gb_zip_reader *reader);
void gb_zip_reader_free(gb_zip_reader *reader);
