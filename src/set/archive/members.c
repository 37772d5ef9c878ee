#include "set/archive/members.h"

#include "base/digest.h"
#include "base/numbers.h"
#include "base/split.h"
#include "io/contents.h"
#include "ledger/list.h"
#include "set/files/layout.h"

#include <string.h>

typedef struct tree {
    gb_listing *listing;
    const gb_member *members; /* in the order of their names */
    size_t count;
    gb_buffer label, found, spare;
    const char *links[GB_MAX_LINK_DEPTH]; /* the names of those that led here */
    size_t depth, visits;
    gb_folder_links followed;
    gb_error *error;
} tree;

bool gb_append_normal_path(gb_buffer *path, const char *more) {
    bool stayed_within = true;
    while (*more) {
        size_t size = strcspn(more, "/");
        if (size == 2 && memcmp(more, "..", 2) == 0) {
            stayed_within &= path->size > 0;
            while (path->size && path->data[--path->size] != '/') {
            }
        } else if (size > 1 || (size == 1 && *more != '.')) {
            gb_buffer_append(path, "/", path->size ? 1 : 0);
            gb_buffer_append(path, more, size);
        }
        more += size + (more[size] == '/');
    }
    gb_buffer_append(path, "", 0);
    return stayed_within;
}

static int order_members(const void *left, const void *right) {
    const gb_member *one = left, *other = right;
    int order = strcmp(one->name, other->name);
    return order ? order : GB_ORDER(one->place, other->place);
}

/* The first member whose name starts with these bytes, or NULL. */
static const gb_member *first_with(const tree *self, const char *start, size_t size) {
    size_t low = 0, high = self->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strncmp(self->members[middle].name, start, size) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = low < self->count && strncmp(self->members[low].name, start, size) == 0;
    return found ? &self->members[low] : NULL;
}

static const gb_member *member_named(const tree *self, const char *name, size_t size) {
    const gb_member *member = first_with(self, name, size);
    return member && !member->name[size] ? member : NULL;
}

/* Leaves in `found` the name that `target` leads to, with no link in it. False for a loop. */
static bool resolve(tree *self, const char *target) {
    self->found.size = 0;
    gb_append_normal_path(&self->found, target);
    for (size_t end = 0, hops = 0; !self->found.failed && end < self->found.size;) {
        end += 1 + strcspn(self->found.data + end + 1, "/");
        const gb_member *link = member_named(self, self->found.data, end);
        if (!link || !link->target)
            continue;
        self->spare.size = 0;
        gb_append_normal_path(&self->spare, link->target);
        gb_append_normal_path(&self->spare, self->found.data + end);
        gb_buffer rewritten = self->spare;
        self->spare = self->found;
        self->found = rewritten;
        end = 0;
        if (++hops > GB_MAX_LINK_DEPTH)
            return false;
    }
    return !self->found.failed;
}

/* A hard link keeps what its target held when the link was stored, even if that is replaced later.
 */
static void settle_hard_link(const tree *self, gb_member *link) {
    for (int hops = 0; link->is_hard_link && link->target && hops < GB_MAX_LINK_DEPTH; hops++) {
        const gb_member *file = NULL,
                        *next = member_named(self, link->target, strlen(link->target));
        for (; next && next < self->members + self->count && next->place < link->place &&
               strcmp(next->name, link->target) == 0;
             next++)
            file = next;
        if (!file)
            return;
        link->entry = file->entry;
        link->target = file->target;
        link->is_hard_link = file->is_hard_link;
    }
}

/* As in unpacking, the last member of a name replaces the earlier ones. */
static void drop_replaced(tree *self, gb_member *members) {
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++)
        settle_hard_link(self, &members[i]);
    for (size_t i = 0; i < self->count; i++)
        if (i + 1 == self->count || strcmp(members[i].name, members[i + 1].name) != 0)
            members[kept++] = members[i];
    self->count = kept;
}

static bool read_list(const char *name, const gb_entry *entry, gb_buffer *names, gb_error *error) {
    gb_buffer text = {0};
    const gb_file file = {.label = name, .member = entry->member};
    bool read = gb_load_start(&file, GB_SOURCE_STORED, SIZE_MAX, &text, error);
    if (read && text.size)
        gb_read_output_names(name, fmemopen(text.data, text.size, "r"), names);
    gb_buffer_free(&text);
    return read;
}

/* An output directory may have been packed with the set. */
static bool mark_own_outputs(tree *self, gb_member *members) {
    gb_id_set outputs = {0};
    bool read = true;
    for (const gb_member *list = members; read && list < members + self->count; list++) {
        const char *slash = strrchr(list->name, '/'), *name = slash ? slash + 1 : list->name;
        size_t base = (size_t)(name - list->name);
        if (list->entry.kind != GB_ENTRY_FILE || !gb_lists_outputs(name))
            continue;
        gb_buffer names = {0};
        self->spare.size = 0;
        if (gb_buffer_printf(&self->spare, "%.*s" GB_LOCK_NAME, (int)base, list->name) &&
            member_named(self, self->spare.data, self->spare.size))
            read = read_list(name, &list->entry, &names, self->error);
        self->spare.size = 0;
        read = read && ((gb_buffer_append(&self->spare, list->name, base) &&
                         gb_add_output_ids(&outputs, self->spare.data, &names)) ||
                        gb_fail_memory(self->error));
    }
    for (size_t i = 0; outputs.ids.size && i < self->count; i++)
        members[i].entry.is_own_output = gb_names_output(&outputs, members[i].name);
    gb_buffer_free(&outputs.ids);
    return read;
}

bool gb_is_passed_over(const gb_listing *listing, char *path) {
    for (char *part = path;;) {
        char *slash = strchr(part, '/');
        if (!slash)
            return gb_listing_passes_over(listing, part);
        *slash = '\0';
        bool passed_over = gb_layout_passes_over(part);
        *slash = '/';
        if (passed_over)
            return true;
        part = slash + 1;
    }
}

static bool list_folder(tree *self, const gb_member *first, size_t folder_size);

static bool list_linked_folder(tree *self, const gb_member *link, const gb_member *first) {
    size_t folder_size = self->found.size;
    if (self->depth == GB_MAX_LINK_DEPTH)
        return true;
    self->links[self->depth] = link->name;
    for (size_t i = 0; i <= self->depth; i++)
        if (strncmp(self->links[i], first->name, folder_size) == 0)
            return true;
    if (!gb_folder_links_admit(&self->followed, gb_digest(first->name, folder_size, 0),
                               (unsigned)self->depth + 1))
        return true;
    gb_buffer_append(&self->label, "/", 1);
    self->depth++;
    bool listed = list_folder(self, first, folder_size);
    self->depth--;
    return listed;
}

static bool list_member(tree *self, const gb_member *member) {
    gb_entry entry = member->entry;
    if (member->target && resolve(self, member->target)) {
        const gb_member *file = member_named(self, self->found.data, self->found.size);
        if (file && !file->is_folder) {
            entry = file->entry;
        } else if (gb_buffer_append(&self->found, "/", self->found.size ? 1 : 0)) {
            const gb_member *first = first_with(self, self->found.data, self->found.size);
            if (first)
                return list_linked_folder(self, member, first);
            if (file)
                return true;
        }
    }
    if (self->found.failed || self->spare.failed)
        return gb_fail_memory(self->error);
    return gb_listing_add(self->listing, entry, &self->label, self->error);
}

/* Lists the members that share their first `folder_size` bytes with `first`, below the label. */
static bool list_folder(tree *self, const gb_member *first, size_t folder_size) {
    size_t label_size = self->label.size;
    for (const gb_member *member = first; member < self->members + self->count &&
                                          strncmp(member->name, first->name, folder_size) == 0;
         member++) {
        if (++self->visits > GB_MAX_MEMBERS)
            return gb_fail(self->error, GB_ERROR_CONTENT,
                           "with its links followed, the archive holds more than %d files",
                           GB_MAX_MEMBERS);
        self->label.size = label_size;
        const char *rest = member->name + folder_size;
        if (!gb_buffer_append(&self->label, rest, strlen(rest)) || self->label.failed)
            return gb_fail_memory(self->error);
        if (!member->is_folder &&
            !gb_is_passed_over(self->listing, self->label.data + self->listing->root_size) &&
            !list_member(self, member))
            return false;
    }
    return true;
}

bool gb_list_members(gb_listing *listing, const char *archive, gb_member *members, size_t count,
                     gb_error *error) {
    if (!count)
        return true;
    gb_split_sort(members, count, sizeof *members, listing->threads, order_members);
    tree self = {.listing = listing, .members = members, .count = count, .error = error};
    gb_buffer_printf(&self.label, "%s/", archive);
    listing->root_size = self.label.size;
    drop_replaced(&self, members);
    bool listed = mark_own_outputs(&self, members);
    do {
        listing->entries.size = self.visits = 0;
        self.label.size = listing->root_size;
        listed = listed && list_folder(&self, members, 0);
    } while (gb_folder_links_start_again(&self.followed));
    listed = listed && (!self.followed.failed || gb_fail_memory(error));
    gb_buffer_free(&self.label);
    gb_buffer_free(&self.found);
    gb_buffer_free(&self.spare);
    return listed;
}
