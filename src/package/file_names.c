/* Programs that read and write named files in place of the standard streams. */
#include "package/package.h"

#include "base/numbers.h"
#include "judge/words.h"

/* A death by SIGABRT, SIGBUS, SIGFPE, SIGSEGV or SIGXFSZ is passed on, for the verdict. */
static const char script[] = "in=$1 out=$2 from=./$1 printed=.gridbatch-printed\n"
                             "[ -z \"$3\" ] || from=/dev/null printed=/dev/null; shift 3\n"
                             "if [ -n \"$in\" ]; then cat >\"./$in\"; exec <\"$from\"; fi\n"
                             "[ -n \"$out\" ] || exec \"$@\"\n"
                             "\"$@\" >$printed; status=$?\n"
                             "case $status in 0) ;; 134|135|136|139|153) kill -$((status - 128)) "
                             "$$; exit 1;; *) exit $status;; esac\n"
                             "[ ! -f \"./$out\" ] || exec cat \"./$out\"; exec cat $printed";

bool gb_package_redirect(const gb_package *package, gb_programs *solutions, bool only_files,
                         gb_error *error) {
    for (size_t i = 0; (package->input_file || package->output_file) && i < solutions->count; i++) {
        gb_buffer *own = &solutions->items[i].words, words = {0};
        if (!own->size)
            continue;
        const char *first[] = {"/bin/sh",
                               "-c",
                               script,
                               "sh",
                               package->input_file,
                               package->output_file,
                               only_files ? "only" : ""};
        for (size_t at = 0; at < GB_COUNT(first); at++)
            gb_add_word(&words, first[at] ? first[at] : "");
        gb_buffer_append(&words, own->data, own->size);
        gb_buffer_free(own);
        *own = words;
        if (words.failed)
            return gb_fail_memory(error);
    }
    return true;
}
