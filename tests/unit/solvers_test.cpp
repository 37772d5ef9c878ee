// Bomberman, whiten and the generators against their definitions.
#include "solver.h"

#include <sys/socket.h>
#include <unistd.h>

namespace {

class Bomberman : public Solver {
  protected:
    AssertionResult solves(const Rows &grid, uint64_t seconds, uint64_t seconds_simulated) {
        return every_kernel_answers(
            "bomberman", case_text(grid, " " + std::to_string(seconds)),
            joined(reference::bomberman_by_simulation(grid, seconds_simulated)));
    }

    AssertionResult solves(const Rows &grid, uint64_t seconds) {
        return solves(grid, seconds, seconds);
    }
};

TEST_F(Bomberman, RandomGridsAtAwkwardWidths) {
    for (uint32_t length : awkward_widths)
        for (uint32_t side : {1, 2, 3, 8})
            for (uint64_t seconds = 0; seconds < 12; seconds++) {
                unsigned percent = gb_random_below(&random, 50);
                ASSERT_TRUE(solves(random_rows(side, length, ".O", percent), seconds));
                ASSERT_TRUE(solves(random_rows(length, side, ".O", percent), seconds));
            }
}

// The simulation shows the period of four, and that carries it to numbers beyond its own reach.
TEST_F(Bomberman, AnyNumberOfSeconds) {
    Rows grid = random_rows(11, 70, ".O", 15);
    for (uint64_t seconds = 0; seconds <= 210; seconds++)
        ASSERT_TRUE(solves(grid, seconds));
    for (uint64_t far : {UINT64_C(1000000000), UINT64_C(1) << 32, UINT64_C(999999999999999996)})
        for (uint64_t more = 0; more <= 4; more++)
            ASSERT_TRUE(solves(grid, far + more, 200 + more));
}

TEST_F(Bomberman, EveryKindAtFullSize) {
    for (const std::string &kind : kinds_of("bomberman"))
        ASSERT_TRUE(solves(generated("bomberman", kind, 2000, 2000, 0.1), 5)) << kind;
    ASSERT_TRUE(solves(generated("bomberman", "random", 2000, 2000, 0.1), 3));
}

class Whiten : public Solver {
  protected:
    // Only one answer does without action 1, so this also pins which one gridbatch writes.
    AssertionResult solves(const Rows &grid) {
        std::string input = case_text(grid), answer = answer_to("whiten", input);
        Rows actions = lines_of(answer.substr(2));
        if (answer.compare(0, 2, "1\n") != 0 || answer.size() != joined(grid).size() + 2 ||
            answer.find_first_not_of("23\n", 2) != std::string::npos ||
            holds(reference::whiten_apply(grid, actions), 'B'))
            return AssertionFailure() << input.substr(0, 3000) << answer.substr(0, 3000);
        return every_kernel_answers("whiten", input, answer);
    }

    AssertionResult judges_by_definition(const Rows &grid, const Rows &actions) {
        bool right = !holds(reference::whiten_apply(grid, actions), 'B');
        std::string output = "1\n" + joined(actions);
        answer_to("whiten", case_text(grid));
        for (size_t i = 0; const gb_kernels *kernels = gb_kernels_at(i); i++) {
            planes->scratch.kernels = kernels;
            gb_verdict verdict{};
            bool judged = open(output) && gb_worker_judge(worker, GB_ROLE_OUTPUT, &verdict, &error);
            free(verdict.diff);
            if (!judged || verdict.right != right)
                return AssertionFailure() << kernels->name << "\n" << joined(grid) << output;
        }
        return AssertionSuccess();
    }
};

TEST_F(Whiten, RandomGridsAtAwkwardWidths) {
    for (uint32_t length : awkward_widths)
        for (uint32_t side : {1, 2, 3, 8})
            for (unsigned percent : {0, 50, 100}) {
                ASSERT_TRUE(solves(random_rows(side, length, "WB", percent)));
                ASSERT_TRUE(solves(random_rows(length, side, "WB", percent)));
            }
}

TEST_F(Whiten, EveryKindAtFullSize) {
    for (const std::string &kind : kinds_of("whiten"))
        ASSERT_TRUE(solves(generated("whiten", kind, 2000, 2000))) << kind;
}

// Any actions are right for the grid that they make out of a white one, and any one change spoils
// them.
TEST_F(Whiten, TheCheckerAppliesTheActions) {
    for (uint32_t cols : awkward_widths)
        for (uint32_t rows : {1, 2, 3, 9}) {
            Rows actions(rows, std::string(cols, '1'));
            for (std::string &row : actions)
                for (char &action : row)
                    action = "123"[gb_random_below(&random, 3)];
            Rows grid = reference::whiten_apply(Rows(rows, std::string(cols, 'W')), actions);
            ASSERT_TRUE(judges_by_definition(grid, actions));
            for (uint32_t col : {0U, gb_random_below(&random, cols), cols - 1}) {
                Rows changed = actions;
                char &action = changed[gb_random_below(&random, rows)][col];
                action = "231"[action - '1'];
                ASSERT_TRUE(judges_by_definition(grid, changed));
            }
        }
}

TEST_F(Whiten, GivingUpIsWrongButWellFormedHoweverItIsSavedOrRead) {
    const struct {
        std::string answer;
        bool malformed;
    } table[] = {{"-1", false},
                 {"-1\n", false},
                 {"-1 \r\n", false},
                 {"-1\t\n", false},
                 {"-1\xc2\xa0\n", false},
                 {"-1\x1a", false},
                 {"\xef\xbb\xbf-1\n", false},
                 {{"\xff\xfe-\0001\0\n\0", 8}, false},
                 {"-", true},
                 {"-12\n", true},
                 {"\xef\xbb\xbf-12\n", true},
                 {{"-1\0\n", 4}, true}};
    answer_to("whiten", "1 2\nWB\n");
    for (const auto &[answer, malformed] : table)
        for (size_t piece = 1; piece <= answer.size(); piece++) {
            // Each packet is one read.
            int ends[2];
            ASSERT_EQ(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
            for (size_t at = 0; at < answer.size(); at += piece)
                ASSERT_GT(write(ends[1], &answer[at], std::min(piece, answer.size() - at)), 0);
            close(ends[1]);
            gb_verdict verdict{};
            EXPECT_TRUE(gb_source_open_fd(worker->sources, ends[0], GB_SOURCE_TEXT, &error) &&
                        gb_worker_judge(worker, GB_ROLE_OUTPUT, &verdict, &error));
            close(ends[0]);
            free(verdict.diff);
            EXPECT_FALSE(verdict.right);
            EXPECT_EQ(verdict.malformed, malformed) << answer << " in pieces of " << piece;
        }
}

using Generators = Solver;

TEST_F(Generators, EveryKindKeepsTheStatementsRulesAtEverySize) {
    for (size_t i = 0; i < gb_builtin_count; i++) {
        const char *name = gb_builtins[i]->format.name;
        const gb_statement *statement = gb_builtins[i]->statements;
        for (const std::string &kind : kinds_of(name))
            for (uint32_t rows = 1; rows <= 12; rows++)
                for (uint32_t cols : {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 63, 64, 65, 128, 200}) {
                    std::string cells = joined(generated(name, kind, rows, cols));
                    ASSERT_EQ(gb_statement_allows(statement, &planes->grid),
                              std::min(rows, cols) >= statement->min_side)
                        << kind << "\n"
                        << cells;
                    ASSERT_EQ(
                        gb_plane_count(&planes->grid.cells),
                        std::count(cells.begin(), cells.end(), gb_builtins[i]->format.cells[1]))
                        << "a spare bit is set in " << kind;
                }
    }
}

TEST_F(Generators, DensityIsTheShareOfSetCells) {
    for (double density : {0.0, 0.001, 0.25, 0.5, 0.6, 0.97, 1.0}) {
        generated("whiten", "random", 500, 1000, density);
        double share = static_cast<double>(gb_plane_count(&planes->grid.cells)) / 500000;
        EXPECT_NEAR(share, density, density * (1 - density) < 0.01 ? 0.0002 : 0.003);
    }
}

} // namespace
