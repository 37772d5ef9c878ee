/* Finding a set's cases: which file is an input, which is its expected file, and its name. */
#pragma once

#include "base/shard.h"
#include "io/source.h"
#include "set/files/layout.h"

#include <stddef.h>
#include <sys/stat.h>

typedef struct gb_case {
    const char *name; /* relative, with no empty, "." or ".." part: safe below any directory */
    gb_file input;    /* no path: an expected file whose input is lost */
    gb_file expected;
    const char *pair_rule;  /* that made it a case; or NULL */
    const char *own_output; /* the label of an earlier output that lies where that would; or NULL */
    uint64_t expected_bytes; /* of all its expected files, as stored */
    uint64_t weight;         /* an estimate of the work, the same on every machine */
    const char *fault;  /* why the case is an `error` before it starts, naming the files; or NULL */
    uint32_t root_size; /* the input's label, after this many bytes, is its path within the set */
    bool absent; /* the fault is that it is declared but not there, which makes it `missing` */
    gb_naming naming;
} gb_case;

typedef struct gb_strings {
    const char *const *items;
    size_t count;
} gb_strings;

/* Tells whether the text that a source has just opened starts like a case. False if it failed. */
typedef struct gb_probe {
    bool (*look)(const void *context, gb_source *source, bool *is_case, gb_error *error);
    const void *context;
    bool is_loose; /* an answer may pass it too */
} gb_probe;

struct gb_listing;
struct gb_set_state;

/* Sees the files of each folder or archive first. It may drop some, and add cases of its own, whose
 * names start with `prefix`. */
typedef struct gb_screen {
    bool (*apply)(void *context, struct gb_set_state *state, struct gb_listing *listing,
                  const char *prefix, gb_error *error);
    void *context;
    const char *hidden_file; /* a name that is listed for it, though hidden; may be NULL */
} gb_screen;

typedef struct gb_set_options {
    gb_screen screen; /* may be all zero */
    gb_probe probe;   /* for files whose names do not tell; may be all zero */
    gb_strings paths, only, exclude;
    gb_strings pairs;             /* see files/pair_rule.h */
    unsigned threads;             /* that may help to find the cases */
    const char *output_directory; /* may be NULL. Inside a set, its stray files go unmentioned */
    bool uses_output_directory;   /* then it is an error if that holds cases */
    bool writes_output_directory;
    bool with_lost_inputs; /* list expected files that have no input as cases */
    bool names_only;       /* no case will be read, so none need be unpacked */
    bool with_archives;    /* search those in a folder as if they were folders */
    gb_shard shard;
    const gb_cancel *cancel;
} gb_set_options;

typedef struct gb_set {
    gb_case *cases; /* selected, of this shard, in natural order */
    size_t count;
    /* After those come the other shards' cases, up to `selected_count`, and then all that were not
     * selected, up to `found_count`, in no order. */
    size_t selected_count, found_count;
    gb_strings left_out;    /* labels of files that belong to no case */
    gb_strings other_links; /* paths of the links that lie beside a single file, and are no part of
                               the set */
    gb_probe probe;
    bool has_archive;
    uint64_t identity; /* of all shards' cases together; set only when sharded */
    struct gb_set_state *state;
} gb_set;

/* Finding no case is an error; an empty share of a set that has cases is not. */
gb_set *gb_set_open(const gb_set_options *options, gb_error *error);
/* Also clears away unpacked archives. */
void gb_set_close(gb_set *set);

/* False once a member of a zip archive has proved damaged, on any thread. */
bool gb_set_is_sound(const gb_set *set, gb_error *error);

/* Whether `path` leads to an input, an expected file or an archive of the set, selected or not.
 * Threads may call this at once. */
bool gb_set_holds_file(const gb_set *set, const char *path);

/* For shards to tell that they saw the same files: a digest of a selected case's name, of `size`,
 * and for some cases of a part of `file`. Add them up. */
uint64_t gb_set_sample(const gb_set *set, const gb_case *item, const gb_file *file, uint64_t size);

/* Where the case's layout puts an expected file that is not there yet. It ends in ".gz" if it is to
 * be compressed. The caller frees it; NULL when memory runs out. */
char *gb_case_new_expected_path(const gb_case *item);
