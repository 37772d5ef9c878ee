/* The files of one directory tree or archive, before anything is known of cases. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "io/source.h"

#include <stdint.h>
#include <sys/stat.h>

typedef enum gb_entry_kind {
    GB_ENTRY_UNEXAMINED,
    GB_ENTRY_FILE,
    GB_ENTRY_SPECIAL,     /* a FIFO, a socket or a device */
    GB_ENTRY_BROKEN,      /* a link that leads nowhere */
    GB_ENTRY_INACCESSIBLE /* a folder that cannot be read, or what may be one */
} gb_entry_kind;

typedef struct gb_entry {
    const char *path, *label; /* as in gb_file */
    const struct gb_inner_file *member;
    uint64_t size;
    uint64_t identity; /* gb_file_identity, or 0 */
    int failure;       /* errno, if broken or inaccessible */
    uint8_t kind;
    bool executable;
    bool is_link;             /* or may be one */
    bool in_output_directory; /* of this run */
    bool is_own_output;       /* of an archive's member; on disk that is asked when it matters */
    bool ours; /* written by an earlier run, so not worth a word if it belongs to no case */
} gb_entry;

typedef struct gb_listing {
    gb_buffer entries;
    size_t root_size; /* each label, after this many bytes, is a path within the set */
    gb_arena *arena;  /* for the strings */
    const gb_cancel *cancel;
    unsigned threads;        /* that may work on it; 0 is 1 */
    const char *hidden_file; /* as in gb_screen */
} gb_listing;

static inline size_t gb_listing_count(const gb_listing *listing) {
    return listing->entries.size / sizeof(gb_entry);
}

static inline gb_entry *gb_listing_at(const gb_listing *listing, size_t index) {
    return (gb_entry *)(void *)listing->entries.data + index;
}

static inline gb_file gb_entry_file(const gb_entry *entry) {
    return (gb_file){.path = entry->path,
                     .label = entry->label,
                     .dangled = entry->kind == GB_ENTRY_BROKEN,
                     .member = entry->member};
}

bool gb_listing_passes_over(const gb_listing *listing, const char *part);

/* Copies the label, which is also the path if the entry has none. */
bool gb_listing_add(gb_listing *listing, gb_entry entry, const gb_buffer *label, gb_error *error);

/* The same for all paths that lead to one file. Never 0. */
uint64_t gb_file_identity(const struct stat *status);

/* Follows `name` from the directory `parent`. True if it is a folder; else describes the entry. */
bool gb_entry_examine(gb_entry *entry, int parent, const char *name);

/* Listing directories. A root is empty, for the working directory, or ends in a slash. */

/* Every file below `root`, with one stat each. Links are followed unless they lead to a folder
 * that holds them. `output_directory`, which may be NULL or not yet exist, has its entries marked.
 */
bool gb_walk_tree(gb_listing *listing, const char *root, const char *output_directory,
                  gb_error *error);

/* The names in one folder, unexamined. A folder that cannot be read has none. */
bool gb_walk_folder(gb_listing *listing, const char *folder, gb_error *error);

/* Which links to folders a listing follows, on disk and in archives alike.
 *
 * If each of n folders links to all the earlier ones, there are 2^n paths through them. A listing
 * starts by following every link. If the links behind one link bring it to a folder too often, or
 * go too deep, it starts again, and then follows such a link only to a folder that it has not
 * listed yet. Either way every folder is listed, and a link that lies behind no other always is. */

enum {
    GB_MAX_LINK_DEPTH = 40 /* as Linux */
};

/* All zero is the start. */
typedef struct gb_folder_links {
    void *visits;       /* a tsearch tree */
    unsigned outermost; /* counts the links that lie behind no other */
    bool sparing, too_many, failed;
} gb_folder_links;

/* Whether to list the folder, to which `links` links led. Ask depth first, in an order that only
 * names decide.
 */
bool gb_folder_links_admit(gb_folder_links *state, uint64_t folder, unsigned links);
/* Ends a pass. True if the listing has to be made again. */
bool gb_folder_links_start_again(gb_folder_links *state);
