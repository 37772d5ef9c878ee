/* The command from end to end, and two parts that no ordinary run reaches in full. */
extern "C" {
#include "base/cpu.h"
#include "base/memory.h"
#include "grid/plane.h"
}

#include "scratch.h"

#include <algorithm>
#include <sys/wait.h>

namespace {

using testing::IsSubstring;

class Command : public Scratch {
  protected:
    /* Runs in the test's directory, sets `out` and `err`, and returns the exit status. */
    int run(const std::string &arguments, const std::string &environment = "") {
        std::string line = "cd '" + path("") + "' && " + environment +
                           " '" GB_COMMAND "' </dev/null >.stdout 2>.stderr " + arguments;
        int status = std::system(line.c_str());
        out = read(".stdout");
        err = read(".stderr");
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }

    /* The rest of the line of `out` that has `label`. */
    std::istringstream field(const std::string &label) const {
        size_t start = out.find(label) + label.size();
        return std::istringstream(out.substr(start, out.find('\n', start) - start));
    }

    std::string out, err;
};

TEST_F(Command, GeneratesListsRunsAndVerifies) {
    for (const std::string what : {"islands -o set/i", "bomberman -o set/b", "whiten -o set/w"})
        ASSERT_EQ(run("gen " + what + " --kind random --size 40x70 --count 2"), 0) << err;
    ASSERT_EQ(run("run set -o out"), 0) << err;
    EXPECT_TRUE(exists("out/report.json"));
    EXPECT_EQ(run("verify set"), 0) << err;
    EXPECT_EQ(run("verify set --outputs out"), 0) << err;

    ASSERT_EQ(run("list set"), 0) << err;
    EXPECT_EQ(std::count(out.begin(), out.end(), '\n'), 6);
    std::istringstream listing(out);
    for (std::string name, input, expected; listing >> name >> input >> expected;) {
        EXPECT_EQ(run("solve " + input), 0) << err;
        EXPECT_GE(out.size(), 40U * 71);
        EXPECT_EQ(out, read(expected));
        EXPECT_EQ(out, read("out/" + name + ".out"));
    }
}

TEST_F(Command, SolvesStandardInput) {
    write("case", "1 3 3\nO..\n");
    EXPECT_EQ(run("solve <case"), 0);
    EXPECT_EQ(out, "..O\n");
    EXPECT_EQ(err, "");
}

TEST_F(Command, ACaseThatFailsIsStatus1) {
    write("set/a.in", "1 1\n#\n");
    EXPECT_EQ(run("verify set"), 1);
    write("set/a.ans", "X\n");
    EXPECT_EQ(run("verify set"), 1);
    EXPECT_PRED_FORMAT2(IsSubstring, "set/a.ans:1:1: ", err);
    write("set/b.in", "1 2\n#?\n");
    EXPECT_EQ(run("run set"), 1);
    EXPECT_EQ(read("gridbatch-out/a.out"), "O\n");
    EXPECT_EQ(run("solve set/b.in"), 1);
    EXPECT_EQ(out, "");
    EXPECT_PRED_FORMAT2(IsSubstring, "set/b.in:2:2: ", err);
}

TEST_F(Command, WrongUsageIsStatus2) {
    write("set/a.in", "1 1\n#\n");
    write("none/notes.md", "no case");
    for (const char *arguments :
         {"", "dance", "run", "run set --dance", "run set -j", "run set -j 0", "run set -j x",
          "run set -p chess", "run set --report a.pdf", "run set --shard 3/2", "run absent",
          "verify none", "gen chess -o x", "gen islands", "solve set/a.in set/a.in", "info x"}) {
        EXPECT_EQ(run(arguments), 2) << arguments;
        EXPECT_EQ(out, "") << arguments;
        EXPECT_NE(err, "") << arguments;
    }
    EXPECT_FALSE(exists("gridbatch-out"));
}

TEST_F(Command, EveryCommandHasHelpWithExamples) {
    ASSERT_EQ(run("--help"), 0);
    std::string overview = out;
    for (const std::string name : {"run", "verify", "solve", "list", "validate", "gen", "check",
                                   "judge", "stress", "report", "compare", "show", "info"}) {
        EXPECT_PRED_FORMAT2(IsSubstring, "\n  " + name + " ", overview);
        EXPECT_EQ(run(name + " --help"), 0) << name;
        EXPECT_PRED_FORMAT2(IsSubstring, "Usage: gridbatch " + name, out);
        size_t examples = out.find("\nExample");
        ASSERT_NE(examples, std::string::npos) << name;
        EXPECT_PRED_FORMAT2(IsSubstring, "gridbatch " + name, out.substr(examples));
    }
}

TEST_F(Command, TellsItsVersionAndProblems) {
    EXPECT_EQ(run("--version"), 0);
    EXPECT_EQ(out, "gridbatch " GB_VERSION "\n");
    EXPECT_EQ(run("info"), 0);
    for (const char *part : {GB_VERSION, "islands", "bomberman", "whiten", "kinds:", "gzip:"})
        EXPECT_PRED_FORMAT2(IsSubstring, part, out);
}

TEST_F(Command, EachKernelCanBeForcedAndNoOther) {
    ASSERT_EQ(run("gen islands --kind random --size 150x200 -o set"), 0) << err;
    ASSERT_EQ(run("info"), 0);
    ASSERT_PRED_FORMAT2(IsSubstring, "kernels: scalar", out);
    const std::string lacking = out.find(" neon") == std::string::npos ? "neon" : "avx2";
    std::istringstream kernels = field("kernels:");
    for (std::string kernel; kernels >> kernel;) {
        EXPECT_EQ(run("verify set --report -", "GRIDBATCH_KERNEL=" + kernel), 0) << err;
        EXPECT_PRED_FORMAT2(IsSubstring, '"' + kernel + '"', out);
    }
    for (const std::string &kernel : {lacking, std::string("abacus")}) {
        for (const char *arguments : {"verify set", "run set", "solve", "gen whiten -o more"}) {
            EXPECT_EQ(run(arguments, "GRIDBATCH_KERNEL=" + kernel), 2) << arguments;
            EXPECT_PRED_FORMAT2(IsSubstring, "no kernel '" + kernel, err);
        }
    }
}

class Cgroup : public Scratch {
  protected:
    unsigned cpus(const std::string &membership) {
        write("membership", membership);
        return gb_cgroup_cpus(path("membership").c_str(), path("root").c_str());
    }
};

TEST_F(Cgroup, Version2TakesTheTightestAncestorRoundedUp) {
    write("root/job/step/cpu.max", "max 100000\n");
    EXPECT_EQ(cpus("0::/job/step\n"), 0U);
    write("root/job/cpu.max", "250000 100000\n");
    EXPECT_EQ(cpus("0::/job/step\n"), 3U);
    write("root/job/step/cpu.max", "100000 50000\n");
    EXPECT_EQ(cpus("0::/job/step\n"), 2U);
    write("root/cpu.max", "1000 100000\n");
    EXPECT_EQ(cpus("0::/job/step\n"), 1U);
    EXPECT_EQ(cpus("0::/\n"), 1U);
}

TEST_F(Cgroup, Version1InAContainerHasItsQuotaAtTheTop) {
    const char *membership = "5:memory:/box/7\n4:cpu,cpuacct:/box/7\n";
    write("root/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    write("root/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    EXPECT_EQ(cpus(membership), 0U);
    write("root/cpu,cpuacct/cpu.cfs_quota_us", "400000\n");
    EXPECT_EQ(cpus(membership), 4U);
}

TEST_F(Cgroup, FreeMemoryIsTheTightestLimitLessWhatCannotBeEvicted) {
    auto room = [&](const char *membership) {
        write("membership", membership);
        return gb_cgroup_free_memory(path("membership").c_str(), path("root").c_str());
    };
    write("root/job/step/memory.max", "max\n");
    EXPECT_EQ(room("0::/job/step\n"), 0U);
    write("root/job/memory.max", "9000\n");
    write("root/job/memory.stat", "anon 1000\nfile 7000\nshmem 500\nanon_thp 64\n");
    EXPECT_EQ(room("0::/job/step\n"), 7500U);
    write("root/job/step/memory.high", "4000\n");
    EXPECT_EQ(room("0::/job/step\n"), 4000U);
    write("root/memory/memory.limit_in_bytes", "800\n");
    write("root/memory/memory.stat", "rss 1\ntotal_rss 900\n");
    EXPECT_EQ(room("5:memory:/box\n"), 1U);
}

TEST_F(Cgroup, NonsenseIsNoQuota) {
    EXPECT_EQ(gb_cgroup_cpus(path("absent").c_str(), path("root").c_str()), 0U);
    write("root/cpu.max", "100000 0\n");
    EXPECT_EQ(cpus("rubbish\n\n1:\n0::/\n"), 0U);
}

/* The planes are reused, so each shape meets what the one before it left. */
TEST(Plane, TransposesAtEveryEdgeOfAWord) {
    gb_plane plane{}, turned{};
    gb_error error;
    uint64_t noise = 1;
    for (uint32_t rows : {200, 1, 2, 63, 64, 65, 128}) {
        for (uint32_t cols : {200, 1, 2, 63, 64, 65, 128}) {
            ASSERT_TRUE(gb_plane_resize(&plane, rows, cols, &error));
            gb_plane_fill(&plane, false);
            for (uint32_t i = 0; i < rows * cols; i++)
                gb_plane_set(&plane, i / cols, i % cols,
                             (noise = noise * 6364136223846793005 + 1) >> 63);
            ASSERT_TRUE(gb_plane_transpose(&turned, &plane, &error));
            ASSERT_TRUE(turned.rows == cols && turned.cols == rows);
            for (uint32_t row = 0; row < cols; row++)
                for (uint32_t col = 0; col < 64 * turned.stride; col++)
                    ASSERT_EQ((gb_plane_row(&turned, row)[col / 64] >> col % 64 & 1) != 0,
                              col < rows && gb_plane_get(&plane, col, row))
                        << rows << "x" << cols;
            for (size_t word = 0; word < turned.stride; word++)
                ASSERT_EQ((gb_plane_row(&turned, 0) - turned.stride)[word] |
                              gb_plane_row(&turned, cols)[word],
                          0U);
        }
    }
    gb_plane_free(&plane);
    gb_plane_free(&turned);
}

} // namespace
