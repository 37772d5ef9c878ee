#include "judge/sandbox.h"

#include "base/digest.h"
#include "base/directory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "judge/runner.h"
#include "judge/words.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool has(const gb_id_set *set, const char *path, size_t size) {
    return gb_id_set_has(set, gb_digest(path, size, 0));
}

static void add(gb_id_set *set, const char *path, size_t size) {
    gb_id_set_add(set, gb_digest(path, size, 0));
}

/* Like realpath, but the last parts need not exist. */
static bool resolve(const char *path, char real[PATH_MAX]) {
    if (realpath(path, real))
        return true;
    char folder[PATH_MAX], name[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    snprintf(name, sizeof name, "%s", path);
    const char *parent = dirname(folder);
    if (strcmp(parent, path) == 0 || !resolve(parent, real))
        return false;
    size_t size = real[1] ? strlen(real) : 0;
    snprintf(real + size, PATH_MAX - size, "/%s", basename(name));
    return true;
}

void gb_sandbox_hide(gb_sandbox *sandbox, const char *path) {
    char real[PATH_MAX];
    /* A command of the system is no secret, though it be judged. */
    if (!path || !resolve(path, real) || gb_has_prefix(real, "/usr/bin/"))
        return;
    add(&sandbox->hidden, real, strlen(real));
    for (const char *slash = real; slash; slash = strchr(slash + 1, '/'))
        add(&sandbox->holders, real, slash == real ? 1 : (size_t)(slash - real));
}

void gb_sandbox_hide_rival(gb_sandbox *sandbox, const char *path) {
    char real[PATH_MAX];
    gb_sandbox_hide(sandbox, path);
    if (!realpath(path, real))
        return;
    add(&sandbox->rivals, real, strlen(real));
    add(&sandbox->rivals, real, (size_t)(strrchr(real, '/') - real));
}

void gb_sandbox_hide_set(gb_sandbox *sandbox, const gb_set *set) {
    for (const gb_case *item = set->cases; item < set->cases + set->found_count; item++) {
        gb_sandbox_hide(sandbox, item->input.path);
        for (const gb_file *file = &item->expected; file; file = file->next)
            gb_sandbox_hide(sandbox, file->path);
    }
}

static bool lies_hidden(const gb_sandbox *sandbox, const char *path) {
    for (size_t size = 1; size <= strlen(path); size++)
        if ((path[size] == '/' || !path[size]) && has(&sandbox->hidden, path, size))
            return true;
    return false;
}

/* Allowing a project's folder does not give away the set in it. Naming the set does. */
static bool grant_allowed(gb_sandbox *sandbox, gb_strings paths, gb_grant_kind kind,
                          gb_error *error) {
    for (size_t i = 0; i < paths.count; i++) {
        char real[PATH_MAX];
        if (!realpath(paths.items[i], real))
            return gb_fail_errno(error, errno, "--allow-%s %s",
                                 kind == GB_GRANT_WRITE ? "write" : "read", paths.items[i]);
        if (kind == GB_GRANT_WRITE || lies_hidden(sandbox, real))
            gb_grant(&sandbox->common, kind, real);
        else
            gb_grant_around(sandbox, &sandbox->common, kind, real);
    }
    return true;
}

static void grant_matches(gb_sandbox *sandbox, gb_grant_kind kind, const char *pattern) {
    glob_t found = {0};
    char real[PATH_MAX];
    sandbox->common.failed |= glob(pattern, GLOB_BRACE | GLOB_TILDE, NULL, &found) == GLOB_NOSPACE;
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (realpath(found.gl_pathv[i], real))
            gb_grant_around(sandbox, &sandbox->common, kind, real);
    globfree(&found);
}

/* Of /etc only what runtimes read, since root could read all the machine's secrets there. */
static void grant_system(gb_sandbox *sandbox) {
    static const char *const patterns[] = {
        "/usr/{bin,sbin,lib*,include,share,local,java,*-linux-*}",
        "/{bin,sbin,lib*,opt,snap,nix/store,gnu/store,var/lib/{ghc,gems,snapd/snap}}",
        "/{proc,sys/{devices/system,fs/cgroup,kernel/mm},dev/{random,urandom}}",
        "/etc/{ld.so.cache,ld.so.conf*,passwd,group,nsswitch.conf,localtime,timezone,os-release}",
        "/etc/{java*,jvm*,python*,pypy*,perl,php*,mono,R,clang*,fpc*,crypto-policies}",
        "/etc/{ssl,pki/tls}/openssl.cnf",
        "/etc/mime.types",
        "~/.local/lib"};
    for (size_t i = 0; i < GB_COUNT(patterns); i++)
        grant_matches(sandbox, GB_GRANT_READ, patterns[i]);
    grant_matches(sandbox, GB_GRANT_WRITE, "/dev/{null,zero}");
    /* A script may start any command on PATH. */
    const char *folders = getenv("PATH");
    for (char each[PATH_MAX]; gb_next_part(&folders, ":", each);)
        if (*each == '/')
            gb_grant_installation(sandbox, &sandbox->common, each);
}

/* An environment holds tokens and passwords, and what a program prints ends up in reports. So it
 * gets those that the supervisor sets, and those that tell where tools lie and how they work. */
static void grant_variables(gb_sandbox *sandbox) {
    static const char *const set_for_it[] = {"TMPDIR", "LC_ALL", "OUTPUT_PATH", "CLASSPATH",
                                             "CCACHE_DISABLE"};
    static const char of_tools[] =
        "@(LANG|TZ|USER|LOGNAME|SHELL|CC|CXX|VIRTUAL_ENV|LD_*|OMP_*|PYTHON+([A-Z])|PYPY_*|RUST_*|"
        "NIX_!(CONFIG)|*@(PATH|HOME|ROOT|DIR|PREFIX|LIB|VERSION|TOOLCHAIN|FLAGS|_THREADS)|"
        "*OPT?(S|IONS))";
    for (size_t i = 0; i < GB_COUNT(set_for_it); i++)
        gb_grant(&sandbox->common, GB_GRANT_VARIABLE, set_for_it[i]);
    for (size_t i = 0; i < sandbox->allow_env.count; i++)
        gb_grant(&sandbox->common, GB_GRANT_VARIABLE, sandbox->allow_env.items[i]);
    for (char **setting = environ, name[NAME_MAX]; *setting; setting++) {
        snprintf(name, sizeof name, "%.*s", (int)strcspn(*setting, "="), *setting);
        if (fnmatch(of_tools, name, FNM_EXTMATCH) == 0)
            gb_grant(&sandbox->common, GB_GRANT_VARIABLE, name);
    }
}

static bool find_guards(gb_sandbox *sandbox, const gb_cancel *cancel, gb_error *error) {
    gb_runner *runner = gb_runner_new(cancel, error);
    bool asked = runner && gb_runner_guards(runner, &sandbox->guards, error);
    gb_runner_free(runner);
    return asked && (sandbox->guards ||
                     gb_fail(error, GB_ERROR_SYSTEM,
                             "this system cannot confine programs: that needs Landlock (Linux 5.13 "
                             "or later) and seccomp. --no-sandbox runs them with all your rights"));
}

bool gb_sandbox_settle(gb_sandbox *sandbox, const gb_cancel *cancel, gb_error *error) {
    if (!grant_allowed(sandbox, sandbox->allow_read, GB_GRANT_OWN, error) ||
        !grant_allowed(sandbox, sandbox->allow_write, GB_GRANT_WRITE, error) ||
        (!sandbox->is_off && !find_guards(sandbox, cancel, error)))
        return false;
    /* These are private even where they lie among the system's files. */
    const char *scratch = getenv("TMPDIR");
    gb_sandbox_hide(sandbox, scratch && *scratch ? scratch : "/tmp");
    gb_sandbox_hide(sandbox, getenv("HOME"));
    gb_sandbox_hide(sandbox, ".");
    grant_system(sandbox);
    grant_variables(sandbox);
    return !(sandbox->hidden.ids.failed || sandbox->holders.ids.failed ||
             sandbox->rivals.ids.failed || sandbox->common.failed) ||
           gb_fail_memory(error);
}

const char *gb_sandbox_describe(const gb_sandbox *sandbox) {
    bool signals = sandbox->guards & GB_GUARD_SIGNALS;
    if (!sandbox->guards)
        return "off";
    if (sandbox->guards & GB_GUARD_ATTRIBUTES)
        return signals ? "files, attributes, network, signals" : "files, attributes, network";
    return signals ? "files, network, signals" : "files, network";
}

void gb_sandbox_free(gb_sandbox *sandbox) {
    gb_buffer_free(&sandbox->hidden.ids);
    gb_buffer_free(&sandbox->holders.ids);
    gb_buffer_free(&sandbox->rivals.ids);
    gb_buffer_free(&sandbox->common);
    gb_buffer_free(&sandbox->tools);
}

bool gb_sandbox_hides(const gb_sandbox *sandbox, const char *path, size_t size) {
    return has(&sandbox->hidden, path, size);
}

bool gb_sandbox_has_rival(const gb_sandbox *sandbox, const char *path, size_t size) {
    return has(&sandbox->rivals, path, size);
}

bool gb_sandbox_guards(const gb_sandbox *sandbox, const char *path) {
    return has(&sandbox->hidden, path, strlen(path)) || has(&sandbox->holders, path, strlen(path));
}

static bool covers(const gb_buffer *grants, gb_grant_kind kind, const char *path) {
    for (size_t at = 0; at < grants->size; at += strlen(grants->data + at) + 1) {
        const char *old = grants->data + at;
        if (old[0] == (char)kind && gb_path_lies_in(path, old + 1, strlen(old + 1)))
            return true;
    }
    return false;
}

bool gb_sandbox_shares(const gb_sandbox *sandbox, const char *path) {
    return covers(&sandbox->common, GB_GRANT_READ, path);
}

void gb_grant(gb_buffer *grants, gb_grant_kind kind, const char *path) {
    /* Each grant costs time in every case. */
    if (!covers(grants, kind, path))
        gb_buffer_printf(grants, "%c%s%c", kind, path, '\0');
}

void gb_grant_around(const gb_sandbox *sandbox, gb_buffer *grants, gb_grant_kind kind,
                     const char *path) {
    if (!has(&sandbox->holders, path, strlen(path))) {
        gb_grant(grants, kind, path);
        return;
    }
    gb_grant(grants, GB_GRANT_LIST, path);
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        char inner[PATH_MAX];
        struct stat status;
        /* A grant for a link would be one for its target. */
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            gb_join_path(inner, path, entry->d_name) &&
            !has(&sandbox->hidden, inner, strlen(inner)) && lstat(inner, &status) == 0 &&
            !S_ISLNK(status.st_mode))
            gb_grant_around(sandbox, grants, kind, inner);
    }
    if (folder)
        closedir(folder);
}

/* The parent is granted whole only if that is nothing but an
 * installation: not a project, the home directory or ~/.local. */
void gb_grant_installation(const gb_sandbox *sandbox, gb_buffer *grants, const char *commands) {
    static const char *const parts[] = {"lib", "lib64", "libexec", "include", "pyvenv.cfg"};
    char real[PATH_MAX], path[PATH_MAX], prefix[PATH_MAX];
    if (!realpath(commands, real) || gb_sandbox_hides(sandbox, real, strlen(real)))
        return;
    const char *name = strrchr(real, '/');
    bool has_shims = strcmp(name, "/shims") == 0;
    if (!has_shims && strcmp(name, "/bin") != 0 && strcmp(name, "/sbin") != 0)
        return;
    snprintf(prefix, sizeof prefix, "%.*s", (int)GB_MAX(name - real, 1), real);
    bool is_whole = has_shims || gb_folder_has(prefix, "pyvenv.cfg") ||
                    gb_folder_has(prefix, "conda-meta") || gb_folder_has(prefix, "lib/modules") ||
                    gb_folder_has(prefix, "libexec") || gb_folder_has(prefix, "pkg/tool");
    if (is_whole && prefix[1] && strcmp(prefix, "/usr") != 0 && !gb_has_suffix(prefix, "/.local") &&
        !gb_sandbox_guards(sandbox, prefix)) {
        gb_grant(grants, GB_GRANT_READ, prefix);
        return;
    }
    gb_grant_around(sandbox, grants, GB_GRANT_READ, real);
    for (size_t i = 0; i < GB_COUNT(parts); i++)
        if (gb_join_path(path, prefix, parts[i]) && realpath(path, real) &&
            !gb_sandbox_hides(sandbox, real, strlen(real)))
            gb_grant_around(sandbox, grants, GB_GRANT_READ, real);
}
