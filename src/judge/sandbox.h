/* What one run keeps from its programs, and what it lets all of them have.
 *
 * Rules can only allow. So a program gets a list of grants (see supervisor/wire.h), and "this
 * folder but for the set in it" becomes a grant for each of the set's siblings. reach.h makes the
 * list of one program. All paths here are real ones, but for those that are given to be hidden. */
#pragma once

#include "base/id_set.h"
#include "judge/supervisor/wire.h"
#include "set/set.h"

/* Fill the settings, hide, then settle. After that, threads may share it. */
typedef struct gb_sandbox {
    bool is_off; /* the lists are made all the same, for they identify programs */
    gb_strings allow_read, allow_write, allow_env;

    unsigned guards;           /* the gb_guard bits in force */
    gb_buffer common;          /* the grants that every program gets */
    gb_id_set hidden, holders; /* the latter are the folders above the hidden paths */
    gb_id_set rivals;          /* solutions that are judged together, and their folders */
    gb_buffer tools;           /* what they said of themselves: see tools.c */
} gb_sandbox;

/* The path may be NULL, and need not exist yet. */
void gb_sandbox_hide(gb_sandbox *sandbox, const char *path);
void gb_sandbox_hide_rival(gb_sandbox *sandbox, const char *path);
/* Every case's files, wherever links lead. */
void gb_sandbox_hide_set(gb_sandbox *sandbox, const gb_set *set);
/* Fails if this system cannot confine programs, and they are to be. */
bool gb_sandbox_settle(gb_sandbox *sandbox, const gb_cancel *cancel, gb_error *error);
/* What is in force, for people and reports. The text is static. */
const char *gb_sandbox_describe(const gb_sandbox *sandbox);
void gb_sandbox_free(gb_sandbox *sandbox);

/* These ask about the first `size` bytes of the path. */
bool gb_sandbox_hides(const gb_sandbox *sandbox, const char *path, size_t size);
bool gb_sandbox_has_rival(const gb_sandbox *sandbox, const char *path, size_t size);
/* Whether it is hidden, or something below it is. */
bool gb_sandbox_guards(const gb_sandbox *sandbox, const char *path);
/* Whether every program may read it, as a part of the system or of an installation on PATH. */
bool gb_sandbox_shares(const gb_sandbox *sandbox, const char *path);

void gb_grant(gb_buffer *grants, gb_grant_kind kind, const char *path);
/* Grants what runs from a folder of commands, such as bin. */
void gb_grant_installation(const gb_sandbox *sandbox, gb_buffer *grants, const char *commands);
/* Grants the path, but for what is hidden below it. */
void gb_grant_around(const gb_sandbox *sandbox, gb_buffer *grants, gb_grant_kind kind,
                     const char *path);
