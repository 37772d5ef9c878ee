/* Loading a library when it is first needed. cmake/Lazy.cmake writes the headers that use this. */
#pragma once

#include "base/error.h"

typedef struct gb_lazy_symbol {
    const char *name; /* NULL ends a list */
    void *pointer;    /* where its address goes */
} gb_lazy_symbol;

typedef struct gb_lazy_library {
    const char *file;
    const gb_lazy_symbol *symbols;
    bool loaded; /* atomic; it then stays so */
} gb_lazy_library;

/* Threads may call this at once. */
bool gb_lazy_load(gb_lazy_library *library, gb_error *error);
