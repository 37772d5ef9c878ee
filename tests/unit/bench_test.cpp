extern "C" {
#include "report/study/bench.h"
#include "result/outcome.h"
}

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace {

/* In milliseconds. All the cases' time goes on solving. */
struct Setting {
    unsigned threads;
    double wall, busy, wait, longest;
};

/* On two CPUs, with a first round of these readings and a second that did not finish. */
std::string headline(const std::vector<Setting> &settings, size_t cases, bool interrupted = false) {
    gb_bench bench{};
    gb_error error;
    EXPECT_TRUE(gb_run_begin(&bench.study.run, "bench", 1, &error));
    bench.rounds = interrupted ? 2 : 1;
    std::vector<double> readings(settings.size() * bench.rounds * GB_READING_COUNT);
    std::vector<gb_configuration> configurations;
    const char *kernel = "scalar";
    for (const Setting &each : settings) {
        double *own = &readings[configurations.size() * bench.rounds * GB_READING_COUNT];
        auto set = [&](size_t reading, double ms) { own[reading * bench.rounds] = ms * 1e6; };
        set(GB_READING_WALL, each.wall);
        set(GB_READING_FLOOR, each.wall / 2);
        set(GB_READING_BUSY, each.busy);
        set(GB_PHASE_SOLVE, each.busy);
        set(GB_READING_CPU_WAIT, each.wait);
        set(GB_READING_LONGEST, each.longest);
        configurations.push_back({each.threads, kernel, own, "big"});
    }
    bench.configurations = configurations.data();
    bench.count = configurations.size();
    bench.cases = cases;
    bench.finished = 1;
    bench.cpus = 2;
    if (interrupted)
        gb_run_add_reason(&bench.study.run, GB_REASON_INTERRUPTED, "the run was interrupted");
    gb_bench_conclude(&bench);
    std::string text = gb_study_headline(&bench.study).text;
    gb_study_free(&bench.study);
    return text;
}

const std::string solving =
    "The run is limited by solving: 100% of the cases' time, in a run of 2.0x the floor";

TEST(Bench, AdvisesTheFewestThreadsThatAreAsFastAsAny) {
    EXPECT_EQ(
        headline({{1, 800, 800, 0, 10}, {2, 400, 800, 0, 10}, {64, 360, 25000, 24200, 300}}, 80),
        "Use -j2: it is 2.00x as fast as -j1, and -j64 takes 0.90x its time (on 2 CPUs). " +
            solving);
}

TEST(Bench, AdvisesMoreThreadsThanCpusForARunThatWaits) {
    EXPECT_EQ(headline({{2, 400, 800, 0, 10}, {8, 100, 800, 0, 10}}, 80),
              "Use -j8: it is 4.00x as fast as -j2 (on 2 CPUs). " + solving);
}

TEST(Bench, NamesALongCaseButNotOneOfEquals) {
    EXPECT_EQ(headline({{1, 1000, 1000, 0, 900}, {2, 900, 1000, 0, 900}}, 20),
              "Use -j2: it is 1.11x as fast as -j1. The run is limited by one long case, which "
              "takes 100% of the wall time: big");
    EXPECT_EQ(headline({{1, 800, 800, 0, 400}, {2, 400, 800, 0, 400}}, 2),
              "Use -j2: it is 2.00x as fast as -j1. " + solving);
}

TEST(Bench, BlamesABusyMachine) {
    EXPECT_EQ(headline({{1, 1000, 1000, 800, 10}}, 20),
              "Use -j1, the only count tried. The run is limited by a busy machine: at -j1 a "
              "thread got 20% of a CPU, so measure again on a quiet one");
    EXPECT_EQ(headline({{1, 800, 800, 0, 10}, {2, 800, 1600, 800, 10}}, 80),
              "Use -j1: -j2 takes 1.00x its time. The run is limited by a busy machine: at -j2 a "
              "thread got 50% of a CPU, so measure again on a quiet one");
}

TEST(Bench, KeepsTheRoundsThatFinished) {
    EXPECT_EQ(headline({{1, 800, 800, 0, 10}, {2, 500, 1000, 0, 10}}, 80, true),
              "Interrupted. 1 of 2 rounds finished. Use -j2: it is 1.60x as fast as -j1. " +
                  solving);
}

} // namespace
