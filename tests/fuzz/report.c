/* The report reader. Whatever it accepts can be merged and written in every format, and has the
 * same outcome when it is read back. */
#include "support.h"

#include "report/merge.h"
#include "report/report.h"

static bool read_and_settle(fuzz_bytes text, size_t piece, gb_stored_run *stored, gb_run *run) {
    static gb_source source;
    gb_error error;
    return fuzz_open(&source, text, piece, GB_SOURCE_TEXT, &error) &&
           gb_read_report(&source, &stored->run, &error) && gb_merge_runs(stored, 1, run, &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static gb_sink sink;
    static gb_buffer written;
    fuzz_bytes text = {data, size};
    gb_stored_run stored[2] = {{.path = "first"}, {.path = "second"}};
    gb_run runs[2] = {{0}};
    if (read_and_settle(text, fuzz_piece(text), &stored[0], &runs[0])) {
        fuzz_write(&sink, gb_run_report(runs, GB_REPORT_CSV), GB_PLAIN, &written);
        fuzz_write(&sink, gb_run_report(runs, GB_REPORT_JUNIT), GB_PLAIN, &written);
        fuzz_write(&sink, gb_run_report(runs, GB_REPORT_HTML), GB_PLAIN, &written);
        fuzz_write(&sink, gb_json_report(runs), GB_PLAIN, &written);
        /* A sum of stored figures may be too large to be read again. */
        if (read_and_settle((fuzz_bytes){written.data, written.size}, 0, &stored[1], &runs[1]))
            REQUIRE(runs[1].outcome.passed == runs[0].outcome.passed &&
                    runs[1].record_count == runs[0].record_count);
    }
    for (size_t i = 0; i < 2; i++) {
        gb_run_free(&runs[i]);
        gb_run_free(&stored[i].run);
    }
    return 0;
}
