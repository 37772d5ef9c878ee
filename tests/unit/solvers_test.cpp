// Each solver against its definition, from text to text, with every kernel that this CPU can run.
#include "references.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

extern "C" {
#include "base/random.h"
#include "problem/builtin/builtin.h"
#include "problem/builtin/generator.h"
#include "problem/builtin/table.h"
#include "problem/worker.h"
}

namespace {

using reference::Rows;
using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

const uint32_t awkward_widths[] = {1,   2,   3,   7,   31,  32,  33,  62,  63,  64,  65,  66,
                                   126, 127, 128, 129, 130, 191, 192, 256, 510, 511, 512, 513};

const gb_builtin *problem_named(const char *name) {
    gb_error error;
    return gb_builtin_find(name, nullptr, &error);
}

std::vector<std::string> kinds_of(const char *problem) {
    std::vector<std::string> kinds;
    while (const char *kind = gb_kind_name(problem_named(problem), kinds.size()))
        kinds.emplace_back(kind);
    return kinds;
}

std::string joined(const Rows &rows) {
    std::string text;
    for (const std::string &row : rows)
        text.append(row).push_back('\n');
    return text;
}

Rows lines_of(const std::string &text) {
    Rows rows;
    std::istringstream stream(text);
    for (std::string row; std::getline(stream, row);)
        rows.push_back(row);
    return rows;
}

bool holds(const Rows &rows, char cell) {
    return joined(rows).find(cell) != std::string::npos;
}

class Solver : public testing::Test {
  protected:
    gb_error error{};
    const gb_problem any = gb_builtin_problem(nullptr);
    gb_worker *worker = gb_worker_new(&any, nullptr, &error);
    gb_plane_case *planes = gb_planes_of(worker->instance);
    gb_random random{2026};

    ~Solver() override {
        gb_worker_free(worker);
    }

    Rows random_rows(size_t rows, size_t cols, const char *cells, unsigned percent) {
        Rows grid(rows, std::string(cols, ' '));
        for (std::string &row : grid)
            for (char &cell : row)
                cell = cells[gb_random_below(&random, 100) < percent];
        return grid;
    }

    Rows generated(const char *name, const std::string &kind, uint32_t rows, uint32_t cols,
                   double density = -1) {
        const gb_builtin *problem = problem_named(name);
        gb_recipe recipe{kind.c_str(), rows, cols, gb_random_next(&random), density, 1};
        EXPECT_TRUE(gb_generate(problem, &recipe, nullptr, &planes->grid, &error)) << error.message;
        Rows grid(rows, std::string(cols, ' '));
        for (uint32_t row = 0; row < rows; row++)
            for (uint32_t col = 0; col < cols; col++)
                grid[row][col] = problem->format.cells[gb_plane_get(&planes->grid.cells, row, col)];
        return grid;
    }

    static std::string case_text(const Rows &grid, const std::string &parameter = "") {
        return std::to_string(grid.size()) + " " + std::to_string(grid[0].size()) + parameter +
               "\n" + joined(grid);
    }

    bool open(const std::string &text) {
        return gb_source_open_memory(worker->sources, text.data(), text.size(), GB_SOURCE_TEXT,
                                     &error);
    }

    std::string answer_to(const char *problem, const std::string &input) {
        gb_buffer output{};
        planes->forced = problem_named(problem);
        bool solved = open(input) && gb_worker_read_and_solve(worker, &error) &&
                      gb_sink_open_memory(&worker->sink, &output, GB_PLAIN, &error) &&
                      gb_write_content(&worker->sink, gb_answer_content(worker->instance), &error);
        std::string answer = solved ? std::string(output.data, output.size) : error.message;
        gb_buffer_free(&output);
        return answer;
    }

    AssertionResult every_kernel_answers(const char *problem, const std::string &input,
                                         const std::string &expected) {
        for (size_t i = 0; const gb_kernels *kernels = gb_kernels_at(i); i++) {
            planes->scratch.kernels = kernels;
            std::string answer = answer_to(problem, input);
            if (answer == expected)
                continue;
            auto at = std::mismatch(answer.begin(), answer.end(), expected.begin(), expected.end());
            return AssertionFailure()
                   << kernels->name << " differs in line "
                   << std::count(answer.begin(), at.first, '\n') + 1 << "\ninput:\n"
                   << input.substr(0, 3000) << "\nexpected:\n"
                   << expected.substr(0, 3000) << "\nactual:\n"
                   << answer.substr(0, 3000);
        }
        return AssertionSuccess();
    }
};

class Islands : public Solver {
  protected:
    size_t maps = 0, maps_with_danger = 0;

    AssertionResult solves(const Rows &map, Rows (*definition)(const Rows &)) {
        Rows expected = definition(map);
        maps++;
        maps_with_danger += holds(expected, 'X');
        return every_kernel_answers("islands", case_text(map), joined(expected));
    }

    AssertionResult solves(const Rows &map) {
        return solves(map, reference::islands_by_cut_vertices);
    }

    // Without its sea border, so that land touches the edge.
    static Rows cropped(const Rows &map) {
        Rows inside;
        for (size_t row = 1; row + 1 < map.size(); row++)
            inside.push_back(map[row].substr(1, map[row].size() - 2));
        return inside;
    }

    // A bit for each cell of a 7x7 answer, at 8 * row + column.
    uint64_t cells_answered(char wanted) {
        const char *spelling = planes->builtin->format.answer_cells;
        uint64_t cells = 0;
        const gb_answer &answer = planes->answer;
        for (uint32_t row = 0; row < 7; row++) {
            uint64_t low = *gb_plane_row(&answer.low, row);
            uint64_t high = answer.has_high ? *gb_plane_row(&answer.high, row) : 0;
            for (unsigned code = 0; code < 4; code++)
                if (spelling[code] == wanted)
                    cells |= ((code & 1 ? low : ~low) & (code & 2 ? high : ~high)) << 8 * row;
        }
        return cells;
    }
};

TEST_F(Islands, EveryFiveByFiveInteriorWithALoneCentre) {
    const uint64_t centre = UINT64_C(1) << 27, interior = 0x00003e3e3e3e3e00;
    const uint64_t free_cells =
        interior & ~(centre | centre << 1 | centre >> 1 | centre << 8 | centre >> 8);
    generated("islands", "empty", 7, 7);
    planes->builtin = problem_named("islands");
    uint64_t subset = 0;
    do {
        uint64_t land = subset | centre, dangerous = reference::dangerous_land(land);
        maps++;
        maps_with_danger += dangerous != 0;
        for (uint32_t row = 0; row < 7; row++)
            *gb_plane_row(&planes->grid.cells, row) = land >> 8 * row & 0xff;
        for (size_t i = 0; const gb_kernels *kernels = gb_kernels_at(i); i++) {
            planes->scratch.kernels = kernels;
            if (!gb_planes_solve(worker->instance, &error) || cells_answered('X') != dangerous ||
                cells_answered('O') != (land & ~dangerous))
                FAIL() << kernels->name << " fails on 0x" << std::hex << land;
        }
        subset = (subset - free_cells) & free_cells;
    } while (subset != 0);
    EXPECT_EQ(maps, 1U << 20);
    EXPECT_GT(maps_with_danger, 100U);
}

TEST_F(Islands, SmallMapsByDefinition) {
    for (int i = 0; i < 3000; i++) {
        uint32_t rows = 7 + gb_random_below(&random, 14), cols = 7 + gb_random_below(&random, 14);
        Rows map = i % 2 ? random_rows(rows, cols, ".#", 60 + i % 20)
                         : generated("islands", "atolls", rows, cols);
        ASSERT_TRUE(solves(map, reference::islands_by_definition));
        ASSERT_EQ(reference::islands_by_cut_vertices(map), reference::islands_by_definition(map));
    }
    EXPECT_GT(maps_with_danger, maps / 3);
}

TEST_F(Islands, RandomMapsAtAwkwardWidths) {
    for (uint32_t cols : awkward_widths)
        for (uint32_t rows : {5, 6, 9, 16, 33, 64})
            for (unsigned percent : {30, 50, 57, 62, 68, 75, 85}) {
                ASSERT_TRUE(solves(random_rows(rows, cols, ".#", percent)));
                ASSERT_TRUE(solves(generated("islands", "random", rows, cols, percent / 100.0)));
            }
    EXPECT_GT(maps_with_danger, maps / 4);
}

TEST_F(Islands, EveryKindAtAwkwardWidths) {
    for (const std::string &kind : kinds_of("islands"))
        for (uint32_t cols : awkward_widths)
            for (uint32_t rows : {7, 12, 37}) {
                ASSERT_TRUE(solves(generated("islands", kind, rows, cols))) << kind;
                ASSERT_TRUE(solves(cropped(generated("islands", kind, rows + 2, cols + 2))))
                    << kind;
            }
    EXPECT_GT(maps_with_danger, maps / 8);
}

// A few flipped cells open and close enclosures that are far larger than a random map's.
TEST_F(Islands, EveryKindWithAFewCellsFlipped) {
    for (const std::string &kind : kinds_of("islands"))
        for (uint32_t flips = 1; flips <= 2048; flips *= 2) {
            uint32_t rows = 30 + gb_random_below(&random, 60);
            uint32_t cols = 60 + gb_random_below(&random, 200);
            Rows map = generated("islands", kind, rows, cols);
            for (uint32_t i = 0; i < flips; i++) {
                std::string &row = map[gb_random_below(&random, rows)];
                row[gb_random_below(&random, cols)] ^= '.' ^ '#';
            }
            ASSERT_TRUE(solves(map)) << kind;
        }
    EXPECT_GT(maps_with_danger, maps / 4);
}

// The solver takes bands of strips, and skips work in those that have no land or no danger.
TEST_F(Islands, PatchesFarApart) {
    for (int i = 0; i < 60; i++) {
        uint32_t rows = 200 + gb_random_below(&random, 200);
        uint32_t cols = 1000 + gb_random_below(&random, 2000);
        Rows map(rows, std::string(cols, '.'));
        for (uint32_t patches = 2 + gb_random_below(&random, 8); patches--;) {
            uint32_t side = 7 + gb_random_below(&random, 24);
            uint32_t top = gb_random_below(&random, rows - side + 1);
            uint32_t left = gb_random_below(&random, cols - side + 1);
            for (const std::string &row :
                 generated("islands", patches % 2 ? "rings" : "maze", side, side))
                map[top++].replace(left, side, row);
        }
        ASSERT_TRUE(solves(map));
    }
    EXPECT_GT(maps_with_danger, maps / 2);
}

// Dense land is flooded from its edges. Channels of thinner land lead the water inwards, and some
// lead it so far that the sea is labelled after all.
TEST_F(Islands, DenseMapsWithChannels) {
    size_t flooded = 0;
    for (uint32_t cols : {767, 768, 769, 1000})
        for (unsigned percent : {61, 63, 66, 70})
            for (uint32_t width : {0, 3, 20, 200}) {
                uint32_t rows = 150 + gb_random_below(&random, 60);
                Rows map = random_rows(rows, cols, ".#", percent);
                uint32_t top = gb_random_below(&random, rows - 8), row = 0;
                uint32_t left = gb_random_below(&random, cols - width);
                for (const std::string &channel : random_rows(rows - 9, width + 1, ".#", 45))
                    map[row++].replace(left, width + 1, channel);
                for (const std::string &channel : random_rows(8, left + 1, ".#", 45))
                    map[top++].replace(0, left + 1, channel);
                ASSERT_TRUE(solves(map));
                // Only a flood leaves water in the strip above the map.
                flooded += *planes->scratch.planes[2].words != 0;
            }
    EXPECT_EQ(maps_with_danger, maps);
    EXPECT_GT(flooded, maps / 4);
    EXPECT_LT(flooded, maps);
}

TEST_F(Islands, ThinMaps) {
    for (uint32_t length : awkward_widths)
        for (uint32_t side : {1, 2, 3, 4})
            for (unsigned percent : {0, 50, 80, 100}) {
                ASSERT_TRUE(solves(random_rows(side, length, ".#", percent)));
                ASSERT_TRUE(solves(random_rows(length, side, ".#", percent)));
            }
    EXPECT_EQ(maps_with_danger, 0U);
}

TEST_F(Islands, LongMaps) {
    for (const char *kind : {"atolls", "random"}) {
        ASSERT_TRUE(solves(generated("islands", kind, 9, 70001, 0.7)));
        ASSERT_TRUE(solves(generated("islands", kind, 70001, 9, 0.7)));
    }
    EXPECT_EQ(maps_with_danger, maps);
}

class IslandsKind : public Islands, public testing::WithParamInterface<std::string> {};

TEST_P(IslandsKind, AtFullSize) {
    const std::string &kind = GetParam();
    ASSERT_TRUE(solves(generated("islands", kind, 2000, 2000, kind == "random" ? 0.6 : -1)));
    for (const char *promising :
         {"random", "terrain", "rings", "chipped-rings", "atolls", "diamonds"})
        EXPECT_TRUE(kind != promising || maps_with_danger == 1);
    for (const char *harmless : {"checker", "broken-rings", "spiral", "maze", "comb"})
        EXPECT_TRUE(kind != harmless || maps_with_danger == 0);
}

INSTANTIATE_TEST_SUITE_P(Every, IslandsKind, testing::ValuesIn(kinds_of("islands")),
                         [](const testing::TestParamInfo<std::string> &kind) {
                             std::string name = kind.param;
                             std::replace(name.begin(), name.end(), '-', '_');
                             return name;
                         });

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
