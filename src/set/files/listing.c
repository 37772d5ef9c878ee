#include "set/files/listing.h"

#include "base/digest.h"
#include "set/files/layout.h"

#include <errno.h>
#include <string.h>

bool gb_listing_add(gb_listing *listing, gb_entry entry, const gb_buffer *label, gb_error *error) {
    if (gb_cancelled(listing->cancel))
        return gb_fail_cancelled(error);
    if (gb_listing_count(listing) >= INT32_MAX)
        return gb_fail(error, GB_ERROR_SYSTEM, "the set holds too many files");
    entry.label = label->failed ? NULL : gb_arena_copy(listing->arena, label->data, label->size);
    if (!entry.path)
        entry.path = entry.label;
    if (!entry.label || !gb_buffer_append(&listing->entries, &entry, sizeof entry))
        return gb_fail_memory(error);
    return true;
}

uint64_t gb_file_identity(const struct stat *status) {
    const uint64_t numbers[] = {status->st_dev, status->st_ino};
    return gb_digest(numbers, sizeof numbers, 0) | 1;
}

bool gb_entry_examine(gb_entry *entry, int parent, const char *name) {
    struct stat status;
    if (fstatat(parent, name, &status, 0) != 0) {
        entry->failure = errno;
        bool leads_nowhere = errno == ENOENT || errno == ELOOP || errno == ENOTDIR;
        entry->kind = leads_nowhere ? GB_ENTRY_BROKEN : GB_ENTRY_INACCESSIBLE;
        return false;
    }
    entry->kind = S_ISREG(status.st_mode) ? GB_ENTRY_FILE : GB_ENTRY_SPECIAL;
    entry->size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    entry->identity = gb_file_identity(&status);
    entry->executable = status.st_mode & S_IXUSR;
    return S_ISDIR(status.st_mode);
}

bool gb_listing_passes_over(const gb_listing *listing, const char *part) {
    return gb_layout_passes_over(part) &&
           !(listing->hidden_file && strcmp(part, listing->hidden_file) == 0);
}
