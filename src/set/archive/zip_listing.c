#include "set/archive/zip_listing.h"

#include "base/text.h"
#include "io/zip.h"
#include "set/archive/members.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <uninorm.h>
#include <zip.h>

enum {
    MOST_OPEN = 64 /* each holds a descriptor */
};

static mode_t mode_of(zip_t *handle, uint64_t index) {
    zip_uint8_t system = 0;
    zip_uint32_t attributes = 0;
    zip_file_get_external_attributes(handle, index, 0, &system, &attributes);
    enum {
        DOS_FOLDER = 0x10
    };
    return system == ZIP_OPSYS_UNIX                             ? attributes >> 16
           : system == ZIP_OPSYS_DOS && attributes & DOS_FOLDER ? S_IFDIR
                                                                : 0;
}

static bool is_ordinary(zip_t *handle) {
    zip_int64_t count = zip_get_num_entries(handle, 0);
    for (uint64_t i = 0; (zip_int64_t)i < count; i++) {
        zip_stat_t about;
        mode_t type = mode_of(handle, i) & S_IFMT;
        /* The lists of an output directory that was packed along are read by their paths. */
        if (zip_stat_index(handle, i, ZIP_FL_ENC_RAW, &about) != 0 ||
            about.encryption_method != ZIP_EM_NONE ||
            (about.comp_method != ZIP_CM_STORE &&
             (about.comp_method != ZIP_CM_DEFLATE || !about.comp_size)) ||
            (type && type != S_IFREG && type != S_IFDIR) || gb_has_suffix(about.name, GB_LOCK_NAME))
            return false;
    }
    return count > 0 && count <= GB_MAX_MEMBERS;
}

/* As unpacking gives it: composed, if the archive says that it is UTF-8. */
static const char *name_of(gb_set_state *state, gb_archive_reader *reader,
                           const gb_zip_member *member, bool *is_folder) {
    const char *raw = zip_get_name(member->zip->handle, member->index, ZIP_FL_ENC_RAW);
    const char *declared = zip_get_name(member->zip->handle, member->index, ZIP_FL_ENC_STRICT);
    if (!raw || !declared)
        return NULL;
    size_t size;
    char *composed =
        strcmp(raw, declared) == 0
            ? (char *)u8_normalize(UNINORM_NFC, (const uint8_t *)raw, strlen(raw) + 1, NULL, &size)
            : strdup(raw);
    gb_buffer decoded = {.failed = !composed};
    if (composed)
        gb_archive_append_name(reader, &decoded, composed);
    if (!(state->text.failed |= decoded.failed)) {
        *is_folder = gb_has_suffix(decoded.data, "/");
        gb_append_normal_path(&state->text, decoded.data);
    }
    free(composed);
    gb_buffer_free(&decoded);
    return gb_set_keep_text(state);
}

static bool add_member(gb_set_state *state, gb_archive_reader *reader, uint64_t index,
                       gb_buffer *members) {
    gb_zip *zip = state->zips;
    zip_stat_t about;
    gb_zip_member *content = gb_arena_allocate(&state->arena, sizeof *content);
    if (!content || zip_stat_index(zip->handle, index, ZIP_FL_ENC_RAW, &about) != 0)
        return false;
    *content = (gb_zip_member){zip,        NULL,      index,
                               about.size, about.crc, about.comp_method == ZIP_CM_DEFLATE};
    mode_t mode = mode_of(zip->handle, index);
    gb_buffer_printf(&state->text, "%s/%" PRIu64, zip->path, index);
    gb_member member = {.entry = {.path = gb_set_keep_text(state),
                                  .member = content,
                                  .size = about.size,
                                  .kind = GB_ENTRY_FILE,
                                  .executable = mode & S_IXUSR},
                        .place = index};
    member.name = content->name = name_of(state, reader, content, &member.is_folder);
    member.is_folder |= S_ISDIR(mode);
    return member.entry.path && member.name &&
           (!*member.name || gb_buffer_append(members, &member, sizeof member));
}

bool gb_list_zip(gb_set_state *state, gb_archive_reader *reader, const char *path,
                 gb_buffer *members) {
    size_t open = 0;
    for (const gb_zip *zip = state->zips; zip; zip = zip->next)
        open++;
    zip_t *handle =
        reader->zip_fd >= 0 && open < MOST_OPEN ? zip_open(path, ZIP_RDONLY, NULL) : NULL;
    gb_zip *zip =
        handle && is_ordinary(handle) ? gb_arena_allocate(&state->arena, sizeof *zip) : NULL;
    if (!zip) {
        zip_discard(handle);
        return true;
    }
    *zip = (gb_zip){handle, PTHREAD_MUTEX_INITIALIZER,
                    gb_arena_copy(&state->arena, path, strlen(path)), .next = state->zips};
    state->zips = zip;
    uint64_t count = (uint64_t)zip_get_num_entries(handle, 0);
    for (uint64_t i = 0; i < count; i++)
        if (!zip->path || !add_member(state, reader, i, members))
            return gb_fail_memory(reader->error);
    return true;
}

void gb_close_zips(gb_set_state *state) {
    for (; state->zips; state->zips = state->zips->next) {
        zip_discard(state->zips->handle);
        pthread_mutex_destroy(&state->zips->lock);
    }
}
