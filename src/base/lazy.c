#include "base/lazy.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static bool load(gb_lazy_library *library, gb_error *error) {
    void *handle = dlopen(library->file, RTLD_LAZY), *address = handle;
    for (const gb_lazy_symbol *symbol = library->symbols; address && symbol->name; symbol++) {
        address = dlsym(handle, symbol->name);
        memcpy(symbol->pointer, &address, sizeof address);
    }
    if (!address)
        return gb_fail(error, GB_ERROR_SYSTEM, "cannot load a library: %s", dlerror());
    __atomic_store_n(&library->loaded, true, __ATOMIC_RELEASE);
    return true;
}

bool gb_lazy_load(gb_lazy_library *library, gb_error *error) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (__atomic_load_n(&library->loaded, __ATOMIC_ACQUIRE))
        return true;
    pthread_mutex_lock(&lock);
    bool loaded = library->loaded || load(library, error);
    pthread_mutex_unlock(&lock);
    return loaded;
}
