#include "set/state.h"

#include "io/packing.h"
#include "set/peek.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

/* Entries are counted from 1, as in gb_link. */
typedef struct collector {
    gb_set_state *state;
    const gb_case_source *source;
    const gb_link *links;
    bool *used; /* by a case */
    gb_error *error;
} collector;

static gb_entry *entry_of(const collector *self, uint32_t index) {
    return gb_listing_at(self->source->listing, index - 1);
}

static const char *path_of(const collector *self, uint32_t index) {
    return entry_of(self, index)->label + self->source->listing->root_size;
}

static bool is_wanted(const collector *self, uint32_t index) {
    return !self->source->names.count || index <= self->source->names.count;
}

static bool is_program(const gb_entry *entry) {
    const gb_file file = gb_entry_file(entry);
    return entry->kind == GB_ENTRY_FILE && entry->executable && gb_peek_is_program(&file);
}

static gb_file use_file(collector *self, uint32_t index) {
    gb_entry *entry = entry_of(self, index);
    if (entry->kind == GB_ENTRY_UNEXAMINED)
        gb_entry_examine(entry, AT_FDCWD, entry->path);
    if (entry->identity && !self->used[index])
        gb_id_set_add(&self->state->held, entry->identity);
    self->used[index] = true;
    return gb_entry_file(entry);
}

/* The state's text holds the name, unless the case is of a file that was given outright. */
static bool add_case(collector *self, uint32_t index, gb_case *item) {
    item->name = gb_set_keep_text(self->state);
    if (!item->name)
        return gb_fail_memory(self->error);
    if (self->source->names.count)
        item->name = self->source->names.items[index - 1];
    item->root_size = (uint32_t)self->source->listing->root_size;
    return gb_buffer_append(&self->state->cases, item, sizeof *item) || gb_fail_memory(self->error);
}

static void begin_name(collector *self) {
    gb_buffer_append(&self->state->text, self->source->prefix, strlen(self->source->prefix));
}

/* NAME.out is what a program wrote if x.ans is there, or if the layout has no such files. */
static bool is_somebodys_output(const collector *self, uint32_t first, const gb_layout *input,
                                const gb_layout *file) {
    if (file->extension != GB_EXTENSION_OUT)
        return false;
    bool named_after_case =
        file->stem_end == input->name_end && memcmp(file->path, input->path, file->stem_end) == 0;
    for (uint32_t at = self->links[first].first_expected; at; at = self->links[at].next_expected) {
        gb_layout other = gb_layout_of(path_of(self, at));
        bool elsewhere = !gb_in_same_folder(other.path, file->path);
        bool by_word = input->word.pair && other.extension < GB_EXTENSION_ANS;
        if (other.extension == GB_EXTENSION_ANS || (named_after_case && (elsewhere || by_word)))
            return true;
    }
    return false;
}

/* Keeps the chain in the order of its labels, so that it does not depend on the listing's. */
static bool add_expected(collector *self, gb_file *chain, gb_file file) {
    int order = -1;
    while (chain->path && (order = strcmp(file.label, chain->label)) > 0 && chain->next)
        chain = (gb_file *)chain->next;
    if (!chain->path)
        *chain = file;
    else if (strcmp(file.path, chain->path) != 0) {
        gb_file *further = gb_arena_allocate(&self->state->arena, sizeof *further);
        if (!further)
            return gb_fail_memory(self->error);
        *further = order > 0 ? file : *chain;
        if (order <= 0)
            *chain = file;
        chain->next = further;
    }
    return true;
}

static bool is_own_output(collector *self, const gb_entry *entry) {
    bool on_disk = entry->path == entry->label;
    return on_disk ? gb_is_own_output(&self->state->own_outputs, entry->path, entry->is_link)
                   : entry->is_own_output;
}

/* Left out, it would leave a passing run with a case unchecked. */
static bool refuse_unread(collector *self, uint32_t index, gb_case *item) {
    const char *label = entry_of(self, index)->label;
    if (!self->links[index].is_unread || item->fault)
        return true;
    gb_buffer_printf(&self->state->text,
                     "%s: %s is a compression that gridbatch does not read; unpack it first", label,
                     label + gb_layout_of(label).plain_end);
    item->fault = gb_set_keep_text(self->state);
    return item->fault || gb_fail_memory(self->error);
}

static bool find_expected(collector *self, uint32_t first, const gb_layout *input, gb_case *item) {
    uint32_t head = self->links[first].first_expected;
    for (uint32_t at = head; at; at = self->links[at].next_expected) {
        if (self->links[head].next_expected) {
            gb_layout file = gb_layout_of(path_of(self, at));
            if (!self->links[at].rule && is_somebodys_output(self, first, input, &file))
                continue;
        }
        if (is_own_output(self, entry_of(self, at))) {
            item->own_output = entry_of(self, at)->label;
            self->used[at] = true;
        } else if (add_expected(self, &item->expected, use_file(self, at)) &&
                   refuse_unread(self, at, item)) {
            item->expected_bytes += entry_of(self, at)->size;
        } else {
            return false;
        }
    }
    gb_layout expected;
    if (item->expected.path)
        expected = gb_layout_of(item->expected.label + self->source->listing->root_size);
    item->naming = gb_layout_naming(input, item->expected.path ? &expected : NULL);
    return true;
}

static bool describe_fault(collector *self, const gb_entry *entry, gb_case *item) {
    const char *cause = entry->kind == GB_ENTRY_SPECIAL ? "not a regular file"
                        : entry->failure                ? strerror(entry->failure)
                                         : "the link leads to no file of the archive";
    bool dangles = entry->kind == GB_ENTRY_BROKEN && entry->failure;
    gb_buffer_printf(&self->state->text, "%s: cannot read: %s%s", entry->label, cause,
                     dangles ? " (a link that leads nowhere)" : "");
    item->fault = gb_set_keep_text(self->state);
    return item->fault || gb_fail_memory(self->error);
}

/* Only gzip tells it, at its end, and a member's end is far to reach. Only shards, which must
 * agree, need better than a guess there. */
static uint64_t estimate_size(const gb_entry *entry, const gb_case *item,
                              const gb_set_options *options) {
    enum {
        USUAL_INFLATION = 8
    };
    if (item->naming.input_packing == GB_PACKING_GZIP && (!entry->member || options->shard.count))
        return gb_peek_inflated_size(&item->input, entry->size);
    return item->naming.input_packing ? USUAL_INFLATION * entry->size : entry->size;
}

static bool add_input(collector *self, uint32_t first, uint32_t index) {
    gb_case item = {.input = use_file(self, index)};
    const gb_entry *entry = entry_of(self, index);
    gb_layout input = gb_layout_of(path_of(self, index));
    const gb_set_options *options = self->source->options;
    if (entry->in_output_directory && options->uses_output_directory)
        return gb_fail(
            self->error, GB_ERROR_USAGE,
            "%s cannot be the output directory: it is part of the set, and holds the case %s",
            options->output_directory, entry->label);
    if (!find_expected(self, first, &input, &item) ||
        (entry->kind != GB_ENTRY_FILE && !describe_fault(self, entry, &item)))
        return false;
    if (!refuse_unread(self, index, &item))
        return false;
    if (self->links[index].rule)
        item.pair_rule = options->pairs.items[self->links[index].rule - 1];
    item.weight = 1 + estimate_size(entry, &item, options);
    begin_name(self);
    gb_buffer_append(&self->state->text, input.path, input.name_end);
    return add_case(self, index, &item);
}

static bool is_input_by_itself(collector *self, uint32_t index, bool *answer) {
    const gb_entry *entry = entry_of(self, index);
    *answer = self->links[index].mark == GB_MARK_INPUT;
    if (*answer || entry->kind != GB_ENTRY_FILE ||
        gb_layout_of(path_of(self, index)).extension == GB_EXTENSION_FOREIGN)
        return true;
    const gb_file file = gb_entry_file(entry);
    /* A file that cannot be read counts, so that it fails in the open. */
    return gb_peek_starts_like_case(self->state->sources, self->source->options->probe, &file, true,
                                    answer, self->error);
}

/* Beside x.in, x.txt may be a note and x a program. If nothing else does, an expected file vouches
 * for its input; and it spares a lone input the look inside. */
static bool add_namesakes(collector *self, uint32_t first) {
    const gb_link *links = self->links;
    bool paired = links[first].first_expected, found = false;
    bool vouched_for = paired && !links[first].next_namesake;
    for (uint32_t at = first; at && !vouched_for; at = links[at].next_namesake) {
        bool is_input = false;
        if (is_wanted(self, at) && !links[at].is_expected &&
            (!is_input_by_itself(self, at, &is_input) || (is_input && !add_input(self, first, at))))
            return false;
        found |= is_input;
    }
    for (uint32_t at = first; at && paired && !found; at = links[at].next_namesake) {
        bool is_input = is_wanted(self, at) && !links[at].is_expected &&
                        (links[at].mark == GB_MARK_INPUT || !is_program(entry_of(self, at)));
        if (is_input && !add_input(self, first, at))
            return false;
    }
    return true;
}

/* A link that leads nowhere may have led to a folder of cases, on a disk that is not mounted. */
static bool may_hide_cases(const gb_entry *entry, bool named_like_expected) {
    const char *name = entry->label + gb_layout_of(entry->label).base;
    return entry->kind == GB_ENTRY_INACCESSIBLE ||
           (entry->kind == GB_ENTRY_BROKEN && !named_like_expected &&
            !gb_layout_is_document(name) && !gb_layout_is_source(name) &&
            !gb_layout_is_backup(name));
}

static bool add_leftover(collector *self, uint32_t index) {
    const gb_entry *entry = entry_of(self, index);
    const gb_link *link = &self->links[index];
    bool marked = link->mark == GB_MARK_EXPECTED || link->mark == GB_MARK_EXPECTED_FOLDER;
    if (may_hide_cases(entry, link->mark == GB_MARK_EXPECTED) && !link->is_expected) {
        gb_case item = {.input = use_file(self, index)};
        if (!describe_fault(self, entry, &item))
            return false;
        begin_name(self);
        gb_buffer_printf(&self->state->text, "%s", path_of(self, index));
        return add_case(self, index, &item);
    }
    /* Where answers are written, a file that no run wrote may well be an expected file. */
    bool is_output = gb_layout_of(entry->label).extension == GB_EXTENSION_OUT &&
                     !self->source->options->writes_output_directory;
    if (entry->ours || (entry->in_output_directory && (!marked || is_output)) ||
        is_own_output(self, entry))
        return true;
    if (!marked || link->is_expected || !self->source->options->with_lost_inputs ||
        is_program(entry))
        return gb_buffer_append(&self->state->left_out, &entry->label, sizeof entry->label) ||
               gb_fail_memory(self->error);
    gb_case item = {.expected = use_file(self, index), .weight = 1};
    gb_layout file = gb_layout_of(path_of(self, index));
    begin_name(self);
    gb_layout_lost_name(&file, &self->state->text);
    return add_case(self, index, &item);
}

static bool note_other_link(collector *self, uint32_t index) {
    const gb_entry *entry = entry_of(self, index);
    return !entry->is_link ||
           gb_buffer_append(&self->state->other_links, &entry->path, sizeof entry->path) ||
           gb_fail_memory(self->error);
}

bool gb_collect_cases(gb_set_state *state, const gb_case_source *source, gb_error *error) {
    gb_link *links =
        gb_pair_files(source->listing, source->names.count, state->sources, source->options, error);
    if (!links)
        return false;
    size_t count = gb_listing_count(source->listing);
    collector self = {state, source, links, calloc(count + 1, sizeof(bool)), error};
    bool fine = self.used || gb_fail_memory(error);
    for (uint32_t index = 1; fine && index <= count; index++)
        fine = gb_cancelled(source->listing->cancel)
                   ? gb_fail_cancelled(error)
                   : !links[index].is_first || add_namesakes(&self, index);
    for (uint32_t index = 1; fine && index <= count; index++)
        fine = self.used[index] ||
               (is_wanted(&self, index) ? add_leftover : note_other_link)(&self, index);
    free(self.used);
    free(links);
    return fine &&
           ((!state->held.ids.failed && !state->own_outputs.failed) || gb_fail_memory(error));
}
