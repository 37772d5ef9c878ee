#include "set/files/listing.h"

#include "base/split.h"
#include "base/text.h"
#include "ledger/list.h"
#include "set/files/layout.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct walk {
    gb_listing *listing;
    gb_buffer path;
    gb_buffer ancestors; /* identities of the folders from "/" down to the current one */
    const char *output_directory;
    uint64_t output_identity;
    bool in_output_directory;
    unsigned depth_in_links;
    gb_folder_links links;
    gb_error *error;
} walk;

typedef struct subfolder {
    uint64_t identity;
    bool is_link;
    char name[NAME_MAX + 1];
} subfolder;

static bool read_folder(walk *walker, DIR *folder, bool is_root);

static bool is_ancestor(const walk *walker, uint64_t identity) {
    const uint64_t *ancestors = (const uint64_t *)(const void *)walker->ancestors.data;
    for (size_t i = 0; i < walker->ancestors.size / sizeof identity; i++)
        if (ancestors[i] == identity)
            return true;
    return false;
}

/* Another shard may make the directory at any moment, so its absence is never remembered. */
static bool is_output_directory(walk *walker, uint64_t identity) {
    struct stat status;
    if (!walker->output_identity && walker->output_directory &&
        stat(walker->output_directory, &status) == 0)
        walker->output_identity = gb_file_identity(&status);
    return identity == walker->output_identity;
}

static bool add_inaccessible(walk *walker, int failure) {
    if (failure == ENOMEM)
        return gb_fail_memory(walker->error);
    gb_entry entry = {.kind = GB_ENTRY_INACCESSIBLE, .failure = failure};
    return gb_listing_add(walker->listing, entry, &walker->path, walker->error);
}

static bool enter(walk *walker, int parent, const subfolder *inner) {
    int fd = openat(parent, inner->name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    if (!folder) {
        int failure = errno;
        if (fd >= 0)
            close(fd);
        return failure == ENOENT || add_inaccessible(walker, failure);
    }
    bool was_in_output_directory = walker->in_output_directory;
    walker->in_output_directory |= is_output_directory(walker, inner->identity);
    walker->depth_in_links += inner->is_link;
    bool read = gb_buffer_append(&walker->ancestors, &inner->identity, sizeof inner->identity)
                    ? read_folder(walker, folder, false)
                    : gb_fail_memory(walker->error);
    closedir(folder);
    walker->depth_in_links -= inner->is_link;
    walker->in_output_directory = was_in_output_directory;
    if (read)
        walker->ancestors.size -= sizeof inner->identity;
    return read;
}

static int order_subfolders(const void *left, const void *right) {
    return gb_natural_order(((const subfolder *)left)->name, ((const subfolder *)right)->name);
}

static bool enter_each(walk *walker, int parent, gb_buffer *subfolders, size_t folder_size) {
    subfolder *all = (subfolder *)(void *)subfolders->data;
    size_t count = subfolders->size / sizeof *all;
    if (count)
        qsort(all, count, sizeof *all, order_subfolders);
    for (size_t i = 0; i < count; i++) {
        if (is_ancestor(walker, all[i].identity) ||
            !gb_folder_links_admit(&walker->links, all[i].identity,
                                   all[i].is_link ? walker->depth_in_links + 1 : 0))
            continue;
        walker->path.size = folder_size;
        gb_buffer_append(&walker->path, all[i].name, strlen(all[i].name));
        if (!enter(walker, parent, &all[i]))
            return false;
    }
    return true;
}

static bool is_link(int parent, const struct dirent *item) {
    struct stat status;
    if (item->d_type != DT_UNKNOWN)
        return item->d_type == DT_LNK;
    return fstatat(parent, item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISLNK(status.st_mode);
}

static bool visit(walk *walker, int parent, const struct dirent *item, gb_buffer *subfolders) {
    gb_entry entry = {.is_link = is_link(parent, item),
                      .in_output_directory = walker->in_output_directory};
    if (item->d_type == DT_REG)
        return gb_listing_add(walker->listing, entry, &walker->path, walker->error);
    if (gb_entry_examine(&entry, parent, item->d_name)) {
        subfolder inner = {entry.identity, entry.is_link, ""};
        memcpy(inner.name, item->d_name, strlen(item->d_name));
        return gb_buffer_append(subfolders, &inner, sizeof inner) || gb_fail_memory(walker->error);
    }
    struct stat link;
    bool vanished =
        entry.failure == ENOENT && fstatat(parent, item->d_name, &link, AT_SYMLINK_NOFOLLOW) != 0;
    return vanished || gb_listing_add(walker->listing, entry, &walker->path, walker->error);
}

/* A folder with a journal holds a run's reports. If it has no list of its outputs, and holds
 * nothing else besides, then they are not expected files whose inputs are lost. */
static void mark_ours(gb_listing *listing, size_t first, size_t folder_size, bool only_outputs) {
    for (size_t i = first; i < gb_listing_count(listing); i++) {
        gb_entry *entry = gb_listing_at(listing, i);
        gb_layout file = gb_layout_of(entry->label + folder_size);
        entry->ours |= fnmatch("report*.json", file.path, FNM_PATHNAME) == 0;
        only_outputs &=
            file.extension == GB_EXTENSION_OUT || file.extension == GB_EXTENSION_FOREIGN;
    }
    for (size_t i = first; only_outputs && i < gb_listing_count(listing); i++)
        gb_listing_at(listing, i)->ours = true;
}

static bool read_folder(walk *walker, DIR *folder, bool is_root) {
    gb_buffer *path = &walker->path;
    size_t own_size = path->size, first = gb_listing_count(walker->listing);
    if (!is_root)
        gb_buffer_append(path, "/", 1);
    size_t folder_size = path->size;
    bool has_journal = false, has_list = false, read = true;
    gb_buffer subfolders = {0};
    for (const struct dirent *item; errno = 0, read && (item = readdir(folder));) {
        if (gb_listing_passes_over(walker->listing, item->d_name)) {
            has_journal |= gb_has_prefix(item->d_name, GB_JOURNAL_PREFIX);
            has_list |= gb_has_suffix(item->d_name, GB_NAMES_SUFFIX);
            continue;
        }
        path->size = folder_size;
        gb_buffer_append(path, item->d_name, strlen(item->d_name));
        read = visit(walker, dirfd(folder), item, &subfolders);
    }
    int failure = errno;
    read = read && enter_each(walker, dirfd(folder), &subfolders, folder_size);
    gb_buffer_free(&subfolders);
    if (!read)
        return false;
    if (path->failed)
        return gb_fail_memory(walker->error);
    path->data[path->size = own_size] = '\0';
    if (has_journal)
        mark_ours(walker->listing, first, folder_size, !is_root && !has_list);
    if (failure && is_root)
        return gb_fail_errno(walker->error, failure, "%s: cannot read", path->data);
    return !failure || add_inaccessible(walker, failure);
}

/* A link to a folder above the set is a loop too, and would bring in all that lies around it. */
static void note_ancestors(walk *walker) {
    gb_buffer *path = &walker->path;
    size_t root_size = path->size;
    struct stat status;
    while (!path->failed && !walker->ancestors.failed && stat(path->data, &status) == 0) {
        uint64_t identity = gb_file_identity(&status);
        if (is_ancestor(walker, identity))
            break;
        gb_buffer_append(&walker->ancestors, &identity, sizeof identity);
        gb_buffer_append(path, "../", 3);
    }
    path->size = root_size;
}

typedef struct examination {
    gb_listing *listing;
    int root;
} examination;

static void examine_part(void *context, gb_part_of_work part) {
    const examination *self = context;
    for (size_t i = part.first; i < part.end && !gb_cancelled(self->listing->cancel); i++) {
        gb_entry *entry = gb_listing_at(self->listing, i);
        if (entry->kind == GB_ENTRY_UNEXAMINED)
            gb_entry_examine(entry, self->root, entry->label + self->listing->root_size);
    }
}

/* Plain files are examined last, since that is most of a walk's time and can be shared. */
static bool examine_files(gb_listing *listing, int root, gb_error *error) {
    size_t count = gb_listing_count(listing), kept = 0;
    gb_split(count, gb_count_parts(count, listing->threads), examine_part,
             &(examination){listing, root});
    for (size_t i = 0; i < count; i++) {
        const gb_entry *entry = gb_listing_at(listing, i);
        bool vanished = entry->failure == ENOENT && !entry->is_link;
        if (!vanished && kept++ != i)
            *gb_listing_at(listing, kept - 1) = *entry;
    }
    listing->entries.size = kept * sizeof(gb_entry);
    return !gb_cancelled(listing->cancel) || gb_fail_cancelled(error);
}

bool gb_walk_tree(gb_listing *listing, const char *root, const char *output_directory,
                  gb_error *error) {
    DIR *folder = opendir(*root ? root : ".");
    if (!folder)
        return gb_fail_errno(error, errno, "%s: cannot read", *root ? root : ".");
    walk walker = {.listing = listing, .output_directory = output_directory, .error = error};
    gb_buffer_printf(&walker.path, "%s", *root ? root : "./");
    note_ancestors(&walker);
    walker.path.size = listing->root_size = strlen(root);
    bool read = !(walker.path.failed || walker.ancestors.failed) || gb_fail_memory(error);
    do {
        rewinddir(folder);
        listing->entries.size = 0;
        read = read && read_folder(&walker, folder, true);
    } while (gb_folder_links_start_again(&walker.links));
    read = read && (!walker.links.failed || gb_fail_memory(error)) &&
           examine_files(listing, dirfd(folder), error);
    closedir(folder);
    gb_buffer_free(&walker.path);
    gb_buffer_free(&walker.ancestors);
    return read;
}

bool gb_walk_folder(gb_listing *listing, const char *folder, gb_error *error) {
    DIR *stream = opendir(*folder ? folder : ".");
    if (!stream)
        return errno != ENOMEM || gb_fail_memory(error);
    gb_buffer path = {0};
    bool read = true;
    for (const struct dirent *item; read && (item = readdir(stream));) {
        if (item->d_type == DT_DIR || gb_layout_passes_over(item->d_name))
            continue;
        path.size = 0;
        gb_buffer_append(&path, folder, strlen(folder));
        gb_buffer_append(&path, item->d_name, strlen(item->d_name));
        read = gb_listing_add(listing, (gb_entry){.is_link = is_link(dirfd(stream), item)}, &path,
                              error);
    }
    closedir(stream);
    gb_buffer_free(&path);
    return read;
}
