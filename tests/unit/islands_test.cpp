// The islands solver against its definitions.
#include "solver.h"

extern "C" {
#include "problem/builtin/islands/survey.h"
#include "problem/builtin/islands/trace.h"
}

namespace {

gb_builtin solved_by(decltype(gb_builtin::solve) solve) {
    gb_builtin problem = *problem_named("islands");
    problem.solve = solve;
    return problem;
}

bool trace(const gb_grid *grid, gb_answer *answer, gb_scratch *scratch, gb_error *error) {
    bool solved = false;
    gb_plane_view(&answer->low, &grid->cells);
    return gb_trace_coasts(&grid->cells, true, answer, scratch, &solved, error) && solved;
}

bool survey(const gb_grid *grid, gb_answer *answer, gb_scratch *scratch, gb_error *error) {
    gb_plane_view(&answer->low, &grid->cells);
    return gb_survey_map(&grid->cells, answer, scratch, error);
}

class Islands : public Solver {
  protected:
    size_t maps = 0, maps_with_danger = 0;
    // Each way must be right on every map, also on those that the solver gives to the other.
    const std::pair<const char *, gb_builtin> ways[3] = {{"the solver", *problem_named("islands")},
                                                         {"a trace", solved_by(trace)},
                                                         {"a survey", solved_by(survey)}};

    AssertionResult solves(const Rows &map, Rows (*definition)(const Rows &)) {
        Rows expected = definition(map);
        maps++;
        maps_with_danger += holds(expected, 'X');
        std::string input = case_text(map), answer = joined(expected);
        for (const auto &[name, way] : ways) {
            stand_in = &way;
            if (AssertionResult result = every_kernel_answers("islands", input, answer); !result)
                return result << "\nby " << name;
        }
        return AssertionSuccess();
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
    uint64_t subset = 0;
    do {
        uint64_t land = subset | centre, dangerous = reference::dangerous_land(land);
        maps++;
        maps_with_danger += dangerous != 0;
        for (uint32_t row = 0; row < 7; row++)
            *gb_plane_row(&planes->grid.cells, row) = land >> 8 * row & 0xff;
        for (size_t i = 0; const gb_kernels *kernels = gb_kernels_at(i); i++) {
            planes->scratch.kernels = kernels;
            for (const auto &[name, way] : ways) {
                planes->builtin = &way;
                if (!gb_planes_solve(worker->instance, &error) ||
                    cells_answered('X') != dangerous || cells_answered('O') != (land & ~dangerous))
                    FAIL() << name << " with " << kernels->name << " fails on 0x" << std::hex
                           << land;
            }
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

TEST_F(Islands, OnlySmoothCoastsAreTraced) {
    for (auto [kind, is_smooth] : {std::pair{"terrain", true},
                                   {"spiral", true},
                                   {"random", false},
                                   {"checker", false},
                                   {"lattice", false}}) {
        generated("islands", kind, 2000, 2000);
        bool solved = !is_smooth;
        ASSERT_TRUE(gb_trace_coasts(&planes->grid.cells, false, &planes->answer, &planes->scratch,
                                    &solved, &error));
        EXPECT_EQ(solved, is_smooth) << kind;
    }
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

} // namespace
