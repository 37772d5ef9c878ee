#include "judge/languages.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_NESTING = 16
};

typedef struct token {
    const char *text;
    int length; /* 0 at the end */
} token;

typedef struct scan {
    gb_java_names *names;
    token package, declared; /* `declared` is a class whose brace is yet to come */
    token open[MAX_NESTING]; /* by brace depth; empty for a brace that opens no class */
    int depth, best_rank;
    bool is_public; /* the top-level declaration at hand */
} scan;

static bool in_name(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || byte == '.' ||
           (unsigned char)byte >= 0x80;
}

static const char *past(const char *at, const char *closing, bool with_escapes) {
    for (; *at && strncmp(at, closing, strlen(closing)) != 0; at++)
        at += with_escapes && at[0] == '\\' && at[1];
    return *at ? at + strlen(closing) : at;
}

/* A dotted name or one mark. Comments and literals are passed over. */
static token next_token(token last) {
    const char *at = last.text + last.length;
    for (;;) {
        if (isspace((unsigned char)*at))
            at++;
        else if (at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\r\n");
        else if (at[0] == '/' && at[1] == '*')
            at = past(at + 2, "*/", false);
        else if (strncmp(at, "\"\"\"", 3) == 0)
            at = past(at + 3, "\"\"\"", true);
        else if (*at == '"' || *at == '\'')
            at = past(at + 1, *at == '"' ? "\"" : "'", true);
        else
            break;
    }
    int length = 0;
    while (in_name(at[length]))
        length++;
    return (token){at, length ? length : *at != '\0'};
}

static bool is(token word, const char *text) {
    return strlen(text) == (size_t)word.length && memcmp(word.text, text, strlen(text)) == 0;
}

static void append(char *name, const char *joint, token word) {
    size_t used = strlen(name);
    snprintf(name + used, GB_JAVA_NAME_MAX - used, "%s%.*s", used ? joint : "", word.length,
             word.text);
}

static void note_main(scan *state) {
    if (state->depth < 1 || state->depth > MAX_NESTING)
        return;
    for (int i = 0; i < state->depth; i++)
        if (!state->open[i].length)
            return;
    int rank = state->depth > 1 ? 1 : state->is_public ? 4 : is(state->open[0], "Main") ? 3 : 2;
    if (rank <= state->best_rank)
        return;
    state->best_rank = rank;
    char *name = state->names->main_class;
    name[0] = '\0';
    append(name, "", state->package);
    for (int i = 0; i < state->depth; i++)
        append(name, i ? "$" : ".", state->open[i]);
}

static void note_class(scan *state, token name) {
    state->declared = name;
    if (state->depth == 0 && state->is_public) {
        state->names->file[0] = '\0';
        append(state->names->file, "", name);
    }
}

static void note_token(scan *state, token word, token next) {
    if (is(word, "{")) {
        if (state->depth < MAX_NESTING)
            state->open[state->depth] = state->declared;
        state->depth++;
        state->declared.length = 0;
    } else if (is(word, "}") && state->depth) {
        if (--state->depth == 0 && state->open[0].length)
            state->is_public = false;
    } else if (is(word, "package")) {
        state->package = next;
    } else if (is(word, "public") && state->depth == 0) {
        state->is_public = true;
    } else if (is(word, "class") || is(word, "interface") || is(word, "enum") ||
               is(word, "record")) {
        if (in_name(*next.text))
            note_class(state, next);
    } else if (is(word, "void") && is(next, "main")) {
        note_main(state);
    }
}

void gb_java_find_names(const char *source, gb_java_names *names) {
    *names = (gb_java_names){"Main", "Main"};
    scan state = {.names = names, .package = {"", 0}};
    for (token word = next_token((token){source, 0}), next; word.length; word = next) {
        next = next_token(word);
        note_token(&state, word, next);
    }
}
