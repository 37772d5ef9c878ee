/* Shell scripts around a program: for named files in place of the standard streams, and for data
 * files in its working directory. */
#include "package/parts.h"

#include "base/numbers.h"
#include "judge/words.h"

/* A death by SIGABRT, SIGBUS, SIGFPE, SIGSEGV or SIGXFSZ is passed on, for the verdict. */
static const char file_script[] =
    "in=$1 out=$2 from=./$1 printed=.gridbatch-printed\n"
    "[ -z \"$3\" ] || from=/dev/null printed=/dev/null; shift 3\n"
    "if [ -n \"$in\" ]; then cat >\"./$in\"; exec <\"$from\"; fi\n"
    "[ -n \"$out\" ] || exec \"$@\"\n"
    "\"$@\" >$printed; status=$?\n"
    "case $status in 0) ;; 134|135|136|139|153) kill -$((status - 128)) "
    "$$; exit 1;; *) exit $status;; esac\n"
    "[ ! -f \"./$out\" ] || exec cat \"./$out\"; exec cat $printed";

/* Links cost no time however large the files are, and no case can change them for the next. */
static const char data_script[] = "ln -s \"$0\"/* . && exec \"$@\"";

static bool wrap(gb_buffer *words, const char *const *first, size_t count, gb_error *error) {
    gb_buffer all = {0};
    gb_add_words(&all, "/bin/sh -c");
    for (size_t i = 0; i < count; i++)
        gb_add_word(&all, first[i] ? first[i] : "");
    gb_buffer_append(&all, words->data, words->size);
    gb_buffer_free(words);
    *words = all;
    return !all.failed || gb_fail_memory(error);
}

static bool has_data(const gb_package *package, const gb_program *program) {
    gb_strings folders = gb_names_in(&package->data_folders);
    for (size_t i = 0; i < folders.count; i++)
        if (folders.items[i] == program->folder)
            return true;
    return false;
}

bool gb_package_wrap(const gb_package *package, gb_programs *solutions, bool only_files,
                     gb_error *error) {
    const char *for_files[] = {file_script, "sh", package->input_file, package->output_file,
                               only_files ? "only" : ""};
    for (size_t i = 0; i < solutions->count; i++) {
        gb_program *program = &solutions->items[i];
        const char *for_data[] = {data_script, program->folder};
        if (!program->words.size)
            continue;
        if ((package->input_file || package->output_file) &&
            !wrap(&program->words, for_files, GB_COUNT(for_files), error))
            return false;
        if (has_data(package, program) &&
            !wrap(&program->words, for_data, GB_COUNT(for_data), error))
            return false;
    }
    return true;
}
