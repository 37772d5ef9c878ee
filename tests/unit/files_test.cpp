/* Which files a run may replace, and what counts as a case: the rules as tables. */
extern "C" {
#include "batch/driver.h"
#include "problem/builtin/table.h"
}

#include "scratch.h"

#include <map>
#include <vector>

namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;

const char *const land = "1 2\n#.\n", *const land_answer = "O.\n";
const char *const sea = "1 2\n..\n", *const sea_answer = "..\n";
const char *const program = "\177ELF and so on";

enum Flag {
    FORCE = 1,
    GZIP = 2,
    UPDATE = 4,
    NAMED = 8,
    VERIFY = 16
};

class Rules : public Scratch {
  protected:
    /* Runs ROW/s into ROW/folder, and gives the status that the command would end with. */
    int run(const std::string &folder, int flags) {
        std::string set = path(row + "s"), outputs = path(row + folder);
        const char *paths[] = {set.c_str()};
        gb_error error{};
        gb_driver driver{};
        driver.command = "run";
        driver.cases.paths = {paths, 1};
        driver.cases.output_directory = driver.outputs.directory = outputs.c_str();
        driver.outputs.force = flags & FORCE;
        driver.outputs.gzip = flags & GZIP;
        driver.outputs.update = flags & UPDATE;
        driver.loop.threads = 1;
        driver.pipeline.verify = flags & VERIFY;
        bool ran = gb_problem_named(flags & NAMED ? "islands" : nullptr, &driver.pipeline.problem,
                                    &error) &&
                   gb_driver_begin(&driver, &error) && gb_driver_find_cases(&driver, &error) &&
                   gb_driver_solve(&driver, &error);
        said = ran ? "" : error.message;
        names.clear();
        if (ran)
            gb_driver_finish(&driver);
        for (size_t i = 0; i < driver.run.record_count; i++) {
            said += gb_record_message(&driver.run.records[i]);
            names += std::string(i ? " " : "") + driver.run.records[i].name;
        }
        int status = ran ? !driver.run.outcome.passed : 2;
        gb_driver_close(&driver);
        return status;
    }
    void next_row() {
        row = std::to_string(++rows) + "/";
    }
    /* Goes on in a copy, which has other dates and inodes. */
    void copy_row() {
        std::string from = path(row);
        next_row();
        fs::copy(from, path(row), fs::copy_options::recursive);
    }
    void put(const Files &files) {
        for (const auto &[name, content] : files) {
            write(row + name, content);
            if (content == program)
                fs::permissions(path(row + name), fs::perms::owner_all);
        }
    }
    std::string content_of(const std::string &name) const {
        return exists(row + name) ? read(row + name) : "absent";
    }

    std::string row, said, names;
    int rows = 0;
};

/* s/a.in is run after `later` was put there. If `used`, a run on another s/a.in came before. */
struct OutputRow {
    const char *what, *directory;
    bool used;
    Files later;
    int flags, status;
    const char *file, *becomes;
};

TEST_F(Rules, Outputs) {
    const char *mine = "three hours of work\n";
    // clang-format off
    const std::vector<OutputRow> table = {
        {"a new output", "o", false, {}, 0, 0, "o/a.out", land_answer},
        {"its own", "o", true, {}, 0, 0, "o/a.out", land_answer},
        {"its own, damaged", "o", true, {{"o/a.out", "?"}}, 0, 0, "o/a.out", land_answer},
        {"its own, in the other form", "o", true, {}, GZIP, 0, "o/a.out", "absent"},
        {"its own, beside the input", "s", true, {}, 0, 0, "s/a.out", land_answer},
        {"its own, corrected into an expected file", "s", true, {{"s/a.out", mine}}, FORCE, 1, "s/a.out", mine},
        {"its own, overwritten by a compiler", "o", true, {{"o/a.out", program}}, FORCE, 1, "o/a.out", program},
        {"a stranger's", "o", false, {{"o/a.out", mine}}, 0, 2, "o/a.out", mine},
        {"a stranger's, by force", "o", false, {{"o/a.out", mine}}, FORCE, 0, "o/a.out", land_answer},
        {"a stranger's, in a used directory", "o", true, {{"s/b.in", land}, {"o/b.out", mine}}, 0, 1, "o/b.out", mine},
        {"the same, by force", "o", true, {{"s/b.in", land}, {"o/b.out", mine}}, FORCE, 0, "o/b.out", land_answer},
        {"a stranger's that is the answer", "o", true, {{"s/b.in", land}, {"o/b.out", land_answer}}, 0, 0, "o/b.out", land_answer},
        {"its own, once an input has come beside it", "o", true, {{"o/a.in", mine}}, 0, 1, "o/a.out", sea_answer},
        {"the same, by force", "o", true, {{"o/a.in", mine}}, FORCE, 0, "o/a.out", land_answer},
        {"its own, in the other form, corrected", "s", true, {{"s/a.out", mine}}, FORCE | GZIP, 0, "s/a.out", mine},
        {"a stranger's report, in a used directory", "o", true, {{"o/report.json", mine}}, 0, 2, "o/report.json", mine},
        {"a stranger's other form", "o", true, {{"o/a.out.gz", mine}}, 0, 0, "o/a.out.gz", mine},
        {"a stranger's other form, by force", "o", true, {{"o/a.out.gz", mine}}, FORCE, 0, "o/a.out.gz", "absent"},
        {"a stranger's report", "o", false, {{"o/report.json", mine}}, 0, 2, "o/report.json", mine},
        {"a file that is not in the way", "o", false, {{"o/z.out", mine}}, FORCE, 0, "o/z.out", mine},
        {"the case's expected file", "s", false, {{"s/a.out", mine}}, FORCE, 1, "s/a.out", mine},
        {"the same, in the other form", "s", false, {{"s/a.out", mine}}, FORCE | GZIP, 0, "s/a.out", mine},
        {"another set's expected file", "o", false, {{"o/a.in", mine}, {"o/a.out", mine}}, FORCE, 1, "o/a.out", mine},
        {"a case", "o", false, {{"o/a.out", sea}}, FORCE, 1, "o/a.out", sea},
        {"a program", "o", false, {{"o/a.out", program}}, FORCE, 1, "o/a.out", program},
    };
    // clang-format on
    for (size_t i = 0; i < 2 * table.size(); i++) {
        const OutputRow &each = table[i / 2];
        SCOPED_TRACE(each.what);
        next_row();
        put({{"s/a.in", sea}});
        ASSERT_TRUE(!each.used || run(each.directory, 0) == 0) << said;
        if (i % 2)
            copy_row();
        put({{"s/a.in", land}});
        put(each.later);
        EXPECT_EQ(run(each.directory, each.flags), each.status) << said;
        EXPECT_EQ(content_of(each.file), each.becomes);
    }
}

struct UpdateRow {
    const char *what, *before;
    int flags, status;
    bool replaced;
};

/* A neighbour with a right answer must make no difference. */
TEST_F(Rules, ExpectedFiles) {
    const std::vector<UpdateRow> table = {
        {"absent", nullptr, 0, 0, true},
        {"empty", "", 0, 0, true},
        {"blank", "\r\n", 0, 0, true},
        {"right, and spelled otherwise", "O. \r\n", 0, 0, false},
        {"wrong", sea_answer, 0, 0, true},
        {"cut off", "O", 0, 1, false},
        {"another problem's", "17\n", 0, 1, false},
        {"another problem's grid", ".#\n", 0, 1, false},
        {"too long", "O.\n..\n", 0, 1, false},
        {"another problem's, with the problem named", "17\n", NAMED, 0, true},
        {"another problem's, by force", "17\n", FORCE, 0, true},
        {"a case", sea, NAMED | FORCE, 1, false},
        {"a program", program, NAMED | FORCE, 1, false},
    };
    for (size_t i = 0; i < 2 * table.size(); i++) {
        const UpdateRow &each = table[i / 2];
        SCOPED_TRACE(each.what);
        next_row();
        put({{"s/a.in", land}});
        if (i % 2)
            put({{"s/b.in", sea}, {"s/b.ans", sea_answer}});
        if (each.before)
            put({{"s/a.ans", each.before}});
        EXPECT_EQ(run("o", UPDATE | each.flags), each.status) << said;
        EXPECT_EQ(content_of("s/a.ans"), each.replaced ? land_answer : each.before);
        EXPECT_TRUE(each.flags || !each.status || said.find("-p islands") != std::string::npos)
            << said;
    }
}

struct CaseRow {
    const char *input, *expected, *names;
    int status;
};

/* Each pair is wrong, and lies beside a right one. */
TEST_F(Rules, Cases) {
    const std::vector<CaseRow> table = {
        {"b.in", "b.ans", "a b", 1},
        {"02", "02.a", "02 a", 1},
        {".b.in", ".b.ans", "a", 0},
        {"__MACOSX/b.in", "__MACOSX/b.ans", "a", 0},
        {"b.in.lz4", "b.ans.lz4", "a b", 1},
        {"b.in.zstd", "b.ans.zstd", "a b", 1},
        {"b.in.gpg", "b.ans.gpg", "a b", 1},
        {"b.in", "b.ans.7z", "a b", 1},
        {"b.in.gz.gz", "b.ans.tar.xz", "a b", 1},
        {"tests.tar.gz", "notes.md.gz", "a", 0},
        {"in/b.txt.br", "out/b.txt.br", "a in/b", 1},
        {"b.zip", "b.ans.txt.7z.bak", "a", 0},
        {"invalid_moves/b.in", "invalid_moves/b.ans", "a invalid_moves/b", 1},
        {"\x95\x5c.in", "\x95\x5c.ans", "a \x95\x5c", 1},
        {"a.in~", "a.ans~", "a", 0},
        {"#a.in#", "#a.ans#", "a", 0},
        {"02~", "02.a~", "a", 0},
        {"test_in/b.orig", "test_out/b.orig", "a", 0},
        {"in/b.bak", "out/b.bak", "a", 0},
        {"in/b.SWP", "out/b.SWP", "a", 0},
        {"old.bak/b.in", "old.bak/b.ans", "a old.bak/b", 1},
    };
    for (const CaseRow &each : table) {
        SCOPED_TRACE(each.input);
        next_row();
        put({{"s/a.in", land}, {"s/a.ans", land_answer}});
        put({{std::string("s/") + each.input, land}, {std::string("s/") + each.expected, "X.\n"}});
        EXPECT_EQ(run("o", VERIFY), each.status) << said;
        EXPECT_EQ(names, each.names);
    }
}

} // namespace
