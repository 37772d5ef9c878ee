/* libarchive, with what it leaves undone: a tar.gz's checksum, members lost in silence, and names
 * in any locale. Errors do not name the archive. */
#pragma once

#include "io/source.h"

#include <iconv.h>
#include <locale.h>

typedef struct gb_archive_reader {
    struct archive *handle;
    gb_source *source; /* a tar archive's bytes */
    int zip_fd;        /* or a zip archive's; else -1 */
    bool source_failed;
    int64_t given,
        content_end; /* of a tar archive: its bytes so far, and up to the last that is not 0 */
    size_t members;  /* so far */
    iconv_t korean;
    locale_t utf8, caller_locale;
    gb_error *error; /* filled by every function that fails */
} gb_archive_reader;

struct archive_entry;

/* The reader must stay where it is, on this thread, and be closed even if opening fails. */
bool gb_archive_open(gb_archive_reader *reader, const char *path, gb_source *source,
                     gb_error *error);
/* *header is NULL after the last member, once the whole archive has proved sound. */
bool gb_archive_next(gb_archive_reader *reader, struct archive_entry **header);
/* Reads up to *size bytes of the member, and sets *size to how many: 0 once it has proved sound. */
bool gb_archive_read(gb_archive_reader *reader, char *bytes, size_t *size);
void gb_archive_close(gb_archive_reader *reader);

/* Appends a member's name. Each part that is not UTF-8 is read as CP949 if it can be, since Korean
 * Windows writes that into zip archives without saying so. */
void gb_archive_append_name(gb_archive_reader *reader, gb_buffer *text, const char *name);
