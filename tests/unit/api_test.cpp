/* The library through its public header alone. */
#include <gridbatch/gridbatch.h>

#include "scratch.h"
extern "C" {
#include "api_from_c.h"
}

#include <atomic>
#include <chrono>
#include <memory>
#include <thread>
#include <vector>

namespace {

using testing::IsSubstring;

struct Example {
    const char *problem, *input, *answer;
};

const Example islands{"islands", "5 5\n#####\n#...#\n#.#.#\n#...#\n#####\n",
                      "OOOOO\nO...O\nO.X.O\nO...O\nOOOOO\n"};
const Example bomberman{"bomberman", "2 3 3\nO..\n...\n", "..O\n.OO\n"};
const Example whiten{"whiten", "1 2\nWB\n", "1\n32\n"};

class Solver {
  public:
    /* The answer, or else the status's name. */
    std::string solve(const std::string &input, const char *problem = nullptr) {
        const char *answer = "";
        size_t size = 1;
        gridbatch_status status =
            gridbatch_solve(handle.get(), problem, input.data(), input.size(), &answer, &size);
        if (status == GRIDBATCH_OK) {
            EXPECT_EQ(answer[size], '\0');
            return {answer, size};
        }
        EXPECT_TRUE(!answer && !size);
        return gridbatch_status_name(status);
    }

    gridbatch_status check(const std::string &input, const std::string &answer) {
        return gridbatch_check(handle.get(), nullptr, input.data(), input.size(), answer.data(),
                               answer.size());
    }

    const char *message() const {
        return gridbatch_solver_message(handle.get());
    }

    std::unique_ptr<gridbatch_solver, void (*)(gridbatch_solver *)> handle{gridbatch_solver_new(),
                                                                           gridbatch_solver_free};
};

TEST(Api, NamesItsVersionAndStatuses) {
    EXPECT_STREQ(gridbatch_version(), GB_VERSION);
    std::string names;
    for (int status = 0; status < 7; status++)
        names += gridbatch_status_name(static_cast<gridbatch_status>(status)) + std::string(" ");
    EXPECT_EQ(names, "ok wrong invalid missing error skipped unknown ");
    gridbatch_solver_free(nullptr);
    gridbatch_batch_free(nullptr);
}

TEST(ApiSolver, WorksFromC) {
    EXPECT_STREQ(solve_and_check_from_c(), "");
}

TEST(ApiSolver, ReuseChangesNoResult) {
    Solver solver;
    for (const Example &before : {islands, bomberman, whiten}) {
        for (const Example &example : {islands, bomberman, whiten}) {
            EXPECT_EQ(solver.check(before.input, "1\n?"), GRIDBATCH_WRONG);
            EXPECT_EQ(solver.solve("1 300\n" + std::string(299, '#')), "invalid");
            EXPECT_EQ(solver.solve(example.input), example.answer);
            EXPECT_EQ(solver.solve(example.input, example.problem), example.answer);
            EXPECT_EQ(solver.check(example.input, example.answer), GRIDBATCH_OK);
            EXPECT_STREQ(solver.message(), "");
        }
    }
}

TEST(ApiSolver, ReadsGzip) {
    /* "1 1\nB\n" in one stored block. */
    const char packed[] = "\x1f\x8b\x08\0\0\0\0\0\0\x03\x01\x06\0\xf9\xff"
                          "1 1\nB\n\x24\x84\xbf\xd8\x06\0\0\0";
    Solver solver;
    EXPECT_EQ(solver.solve({packed, sizeof packed - 1}), "1\n3\n");
    EXPECT_EQ(solver.solve({packed, sizeof packed - 2}), "invalid");
    EXPECT_STREQ(solver.message(), "input: the gzip data ends early");
    EXPECT_EQ(solver.check(whiten.input, {packed, 12}), GRIDBATCH_ERROR);
    EXPECT_STREQ(solver.message(), "answer: the gzip data ends early");
}

TEST(ApiSolver, AcceptsEveryRightAnswer) {
    Solver solver;
    EXPECT_EQ(solver.check(whiten.input, "1\r\n21"), GRIDBATCH_OK);
    EXPECT_EQ(solver.check(whiten.input, "1\n11\n"), GRIDBATCH_WRONG);
    EXPECT_PRED_FORMAT2(IsSubstring, "answer:2:2: ", solver.message());
}

TEST(ApiSolver, SaysWhyItFailed) {
    Solver solver;
    EXPECT_EQ(solver.check("2 2\n..\n.x\n", ""), GRIDBATCH_INVALID);
    EXPECT_PRED_FORMAT2(IsSubstring, "input:3:2: 'x'", solver.message());
    EXPECT_EQ(solver.solve(whiten.input, "islands"), "invalid");
    EXPECT_EQ(solver.solve(whiten.input, "chess"), "error");
    EXPECT_PRED_FORMAT2(IsSubstring, "chess", solver.message());
    EXPECT_EQ(gridbatch_check(solver.handle.get(), nullptr, nullptr, 0, nullptr, 0),
              GRIDBATCH_INVALID);
    EXPECT_EQ(gridbatch_check(solver.handle.get(), nullptr, "1 1\n.", 5, nullptr, 0),
              GRIDBATCH_WRONG);
}

TEST(ApiSolver, HandlesServeThreadsAtOnce) {
    auto work = [](const Example &example) {
        Solver solver;
        for (int i = 0; i < 200; i++)
            ASSERT_EQ(solver.solve(example.input), example.answer);
    };
    std::thread first(work, islands), second(work, islands);
    work(whiten);
    first.join();
    second.join();
}

class ApiBatch : public Scratch {
  protected:
    ~ApiBatch() override {
        gridbatch_batch_free(batch);
    }

    /* Named from 1 on. */
    void add_cases(int count) {
        const Example examples[] = {whiten, islands, bomberman};
        for (int i = 1; i <= count; i++) {
            write("set/" + std::to_string(i) + ".in", examples[i % 3].input);
            write("set/" + std::to_string(i) + ".ans", examples[i % 3].answer);
        }
        ASSERT_EQ(gridbatch_batch_add_set(batch, path("set").c_str()), GRIDBATCH_OK);
    }

    gridbatch_status run(const char *output, unsigned flags) {
        return gridbatch_batch_run(batch, output ? path(output).c_str() : nullptr, flags);
    }

    std::string statuses() const {
        std::string text;
        for (size_t i = 0; const gridbatch_case *result = gridbatch_batch_case(batch, i); i++)
            text += std::string(i ? " " : "") + gridbatch_case_name(result) + ":" +
                    gridbatch_status_name(gridbatch_case_status(result));
        return text;
    }

    size_t count(gridbatch_status status) const {
        size_t found = 0;
        for (size_t i = 0; i < gridbatch_batch_case_count(batch); i++)
            found += gridbatch_case_status(gridbatch_batch_case(batch, i)) == status;
        return found;
    }

    void expect_error(gridbatch_status status, const char *cause) const {
        EXPECT_EQ(status, GRIDBATCH_ERROR) << cause;
        EXPECT_PRED_FORMAT2(IsSubstring, cause, gridbatch_batch_message(batch));
    }

    gridbatch_batch *batch = gridbatch_batch_new();
};

TEST_F(ApiBatch, WorksFromC) {
    add_cases(3);
    write("set/2.ans", "OOO\nOOO\n");
    EXPECT_STREQ(run_batch_from_c(path("set").c_str()), "");
}

TEST_F(ApiBatch, WritesOutputsAndAReportAndPrintsNothing) {
    add_cases(3);
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    gridbatch_status status = run("out", GRIDBATCH_VERIFY | GRIDBATCH_SYNC);
    EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");
    ASSERT_EQ(status, GRIDBATCH_OK);
    EXPECT_STREQ(gridbatch_batch_message(batch), "");
    EXPECT_GT(gridbatch_case_total_ns(gridbatch_batch_case(batch, 0)), 0U);
    EXPECT_EQ(read("out/1.out"), islands.answer);
    EXPECT_EQ(read("out/2.out"), bomberman.answer);
    EXPECT_PRED_FORMAT2(IsSubstring, "\"whiten\"", read("out/report.json"));

    EXPECT_EQ(run("out", GRIDBATCH_RESUME), GRIDBATCH_OK);
    EXPECT_PRED_FORMAT2(IsSubstring, "\"reused\"", read("out/report.json"));
    EXPECT_EQ(run("out", GRIDBATCH_GZIP), GRIDBATCH_OK);
    EXPECT_EQ(read("out/1.out.gz").substr(0, 2), "\x1f\x8b");
    EXPECT_FALSE(exists("out/1.out"));
}

TEST_F(ApiBatch, ReplacesOthersFilesOnlyByForce) {
    add_cases(1);
    write("out/1.out", "mine");
    EXPECT_EQ(run("out", 0), GRIDBATCH_ERROR);
    EXPECT_EQ(read("out/1.out"), "mine");
    EXPECT_EQ(run("out", GRIDBATCH_FORCE), GRIDBATCH_OK);
    EXPECT_EQ(read("out/1.out"), islands.answer);
}

TEST_F(ApiBatch, ReturnsTheFirstFailureAndGoesOn) {
    add_cases(3);
    write("set/2.in", "1 2\n.\n");
    write("set/3.ans", "1\n11\n");
    write("set/10.in", whiten.input);
    EXPECT_EQ(run(nullptr, GRIDBATCH_VERIFY), GRIDBATCH_INVALID);
    EXPECT_PRED_FORMAT2(IsSubstring, "2.in:2:1: ", gridbatch_batch_message(batch));
    ASSERT_EQ(statuses(), "1:ok 2:invalid 3:wrong 10:missing");
    EXPECT_PRED_FORMAT2(IsSubstring,
                        "3.ans:2:2: ", gridbatch_case_message(gridbatch_batch_case(batch, 2)));
    EXPECT_EQ(run(nullptr, 0), GRIDBATCH_INVALID);
    EXPECT_EQ(statuses(), "1:ok 2:invalid 3:ok 10:ok");
}

TEST_F(ApiBatch, AnUnknownProblemLeavesTheOldOne) {
    add_cases(3);
    EXPECT_EQ(gridbatch_batch_set_problem(batch, "whiten"), GRIDBATCH_OK);
    expect_error(gridbatch_batch_set_problem(batch, "chess"), "chess");
    run(nullptr, 0);
    EXPECT_EQ(statuses(), "1:invalid 2:invalid 3:ok");
    EXPECT_EQ(gridbatch_batch_set_problem(batch, nullptr), GRIDBATCH_OK);
    EXPECT_EQ(run(nullptr, 0), GRIDBATCH_OK);
}

TEST_F(ApiBatch, RefusesARunThatMakesNoSense) {
    expect_error(run(nullptr, 0), "no set");
    add_cases(1);
    expect_error(run(nullptr, 1U << 20), "flags");
    expect_error(run(nullptr, GRIDBATCH_GZIP), "output directory");
    expect_error(gridbatch_batch_run(batch, "", 0), "output directory");
    expect_error(run("set/1.in/out", 0), "1.in/out");
    gridbatch_batch_add_set(batch, path("absent").c_str());
    expect_error(run(nullptr, 0), "absent");
    EXPECT_EQ(gridbatch_batch_case_count(batch), 0U);
}

TEST_F(ApiBatch, ProgressIsNeverConcurrent) {
    struct Watch {
        std::atomic<size_t> inside{0}, calls{0};
    } watch;
    add_cases(200);
    gridbatch_batch_set_threads(batch, 4);
    auto on_case = [](void *context, const gridbatch_case *result, size_t done, size_t total) {
        auto *seen = static_cast<Watch *>(context);
        EXPECT_EQ(++seen->inside, 1U);
        EXPECT_EQ(done, ++seen->calls);
        EXPECT_EQ(total, 200U);
        EXPECT_EQ(gridbatch_case_status(result), GRIDBATCH_OK);
        /* Gives the other threads time to come in. */
        std::this_thread::sleep_for(std::chrono::microseconds(200));
        --seen->inside;
    };
    gridbatch_batch_set_progress(batch, on_case, &watch);
    EXPECT_EQ(run(nullptr, GRIDBATCH_VERIFY), GRIDBATCH_OK);
    EXPECT_EQ(watch.calls, 200U);
}

TEST_F(ApiBatch, AnotherThreadCancelsOneRun) {
    add_cases(50);
    gridbatch_batch_set_threads(batch, 1);
    auto on_case = [](void *context, const gridbatch_case *, size_t done, size_t) {
        if (done == 5)
            std::thread(gridbatch_batch_cancel, static_cast<gridbatch_batch *>(context)).join();
    };
    gridbatch_batch_set_progress(batch, on_case, batch);
    EXPECT_EQ(run("out", 0), GRIDBATCH_SKIPPED);
    EXPECT_EQ(count(GRIDBATCH_OK), 5U);
    EXPECT_EQ(count(GRIDBATCH_SKIPPED), 45U);
    EXPECT_TRUE(exists("out/report.json"));
    gridbatch_batch_set_progress(batch, nullptr, nullptr);
    EXPECT_EQ(run("out", GRIDBATCH_RESUME), GRIDBATCH_OK);
}

TEST_F(ApiBatch, ACancelBeforeARunStopsIt) {
    add_cases(3);
    gridbatch_batch_cancel(batch);
    EXPECT_EQ(run(nullptr, 0), GRIDBATCH_SKIPPED);
    EXPECT_EQ(count(GRIDBATCH_OK), 0U);
    EXPECT_EQ(run(nullptr, 0), GRIDBATCH_OK);
}

} // namespace
