/* Problems that read their own input, and the functions for grids, against plain definitions. */
#include "own_problem.h"
extern "C" {
#include "kernels/kernels.h"
}

#include <deque>

namespace {

using Steps = std::function<void(gridbatch_task *)>;
using Numbers = std::vector<int64_t>;
constexpr ptrdiff_t ANY = GRIDBATCH_ANY;

class OwnReader : public OwnProblem {
  protected:
    Solve current;

    gridbatch_problem reading(const Steps &steps) {
        current = [steps](gridbatch_task *task, const gridbatch_input *) {
            steps(task);
            return GRIDBATCH_OK;
        };
        gridbatch_problem problem = problem_of(current, nullptr, nullptr);
        problem.reads_input = 1;
        return problem;
    }

    void expect(const Steps &steps, const std::vector<std::pair<std::string, std::string>> &table) {
        use(reading(steps));
        for (const auto &[input, result] : table)
            EXPECT_EQ(solve(input), result) << input.substr(0, 200);
    }

    void with_each_kernel(const std::function<void()> &test) {
        for (size_t i = 0; gb_kernels_at(i); i++) {
            setenv("GRIDBATCH_KERNEL", gb_kernels_at(i)->name, 1);
            test();
        }
        unsetenv("GRIDBATCH_KERNEL");
    }
};

Steps echo_grid(ptrdiff_t rows, ptrdiff_t cols, const char *cells) {
    return [=](gridbatch_task *task) {
        do {
            gridbatch_write_grid(task, gridbatch_read_grid(task, rows, cols, cells));
            gridbatch_task_printf(task, "-\n");
        } while (!gridbatch_at_end(task));
    };
}

Steps echo_integers(ptrdiff_t rows, ptrdiff_t cols) {
    return [=](gridbatch_task *task) {
        gridbatch_write_grid(task, gridbatch_read_integers(task, rows, cols, -99, 99));
    };
}

TEST_F(OwnReader, Integers) {
    expect(
        [](gridbatch_task *task) {
            gridbatch_write_integer(task, gridbatch_read_integer(task, -5, 5), ' ');
            gridbatch_write_integer(task, gridbatch_read_integer(task, INT64_MIN, INT64_MAX), 0);
        },
        {{"-5 -9223372036854775808", "-5 -9223372036854775808"},
         {"\xef\xbb\xbf +05;\r\n\r\n\t9223372036854775807\xc2\xa0\r\n\x1a",
          "5 9223372036854775807"},
         {"Sample 1\n\n-0,7\n,,\n", "0 7"},
         {"6 0", "invalid input:1:1: 6 is more than 5"},
         {"\r -6 0", "invalid input:2:2: -6 is less than -5"},
         {"0 9223372036854775808",
          "invalid input:1:3: 9223372036854775808 is more than 9223372036854775807"},
         {"0 1e9", "invalid input:1:4: 'e' where a digit or the integer's end is due"},
         {"1.5 2\n3 4", "invalid input:1:2: '.' where a digit or the integer's end is due"},
         {"0 - 1", "invalid input:1:3: '-' where an integer is due"},
         {"0\nx\n1", "invalid input:2:1: 'x' where an integer is due"},
         {"words", "invalid input:1:1: 'w' where an integer is due"},
         {"", "invalid input:1:1: the end of the file where an integer is due"},
         {"1 2\n\n3", "invalid input:3:1: text after all that own reads"},
         {std::string(17 << 20, '\n'), "invalid input: 16 MB of nothing but blanks"}});
}

TEST_F(OwnReader, WordsAndLines) {
    expect(
        [](gridbatch_task *task) {
            gridbatch_read_integer(task, 0, 9);
            gridbatch_task_printf(task, "<%s>", gridbatch_read_word(task));
            while (!gridbatch_at_end(task))
                gridbatch_task_printf(task, "[%s]", gridbatch_read_line(task));
        },
        {{"1,a,b \r\n  c d \r\n\r\ne\r\n\r\n", "<a,b>[  c d][][e]"},
         {"1\n\n\xc3\xa9\t rest of it", "<\xc3\xa9>[rest of it]"},
         {"1", "invalid input:2:1: the end of the file where a word is due"},
         {std::string("1 a\nb\0", 6), "invalid input:2:2: the byte 0x00 where text is due"}});
}

TEST_F(OwnReader, GridsOfCharacters) {
    expect(echo_grid(2, 3, ".#S"),
           {{"..#\n\n  s , . , #\r\n### ...", "..#\nS.#\n-\n###\n...\n-\n"},
            {"..#\n.#\n", "invalid input:2:1: 2 cells where 3 are due"},
            {"..#\n.x#\n", "invalid input:2:2: 'x' is no own cell; its cells are '.#S'"},
            {"..#\n", "invalid input:2:1: the file ends after 1 row of 2"},
            {"\n", "invalid input:2:1: the end of the file where a grid is due"}});
    expect(echo_grid(ANY, ANY, ".#"),
           {{"\n.#\n#. \n \n\n. . #\n# # .\n\n#", ".#\n#.\n-\n..#\n##.\n-\n#\n-\n"},
            {"..#\n...\n.\n", "invalid input:3:1: 1 cell where 3 are due"},
            {std::string(1000001, '.'), "invalid input:1:1: more than 1,000,000 columns"}});
    expect(
        echo_grid(ANY, 2, GRIDBATCH_VISIBLE),
        {{",;\na~\n", ",;\na~\n-\n"}, {"a,\n,,,\n", "invalid input:2:1: 3 cells where 2 are due"}});
    expect(echo_grid(ANY, ANY, "# "),
           {{"\n #\n \n#\xc2\xa0#\n\n#\n", " # \n   \n# #\n-\n#\n-\n"},
            {"# #\n .", "invalid input:2:2: '.' is no own cell; its cells are '# '"}});
    expect(echo_grid(3, 2, "# "), {{" #  \n\n#", " #\n  \n# \n-\n"},
                                   {"#\n# #\n#", "invalid input:2:3: a cell past the row's 2"},
                                   {"#\n#", "invalid input:3:1: the file ends after 2 rows of 3"}});
    expect(echo_grid(40000, 40000, "."),
           {{"...", "invalid input:1:1: 3 cells where 40000 are due"}});
}

TEST_F(OwnReader, GridsOfIntegers) {
    const std::string clean = "1 -2 3\n40 5 -60\n";
    expect(echo_integers(2, 3),
           {{clean, clean},
            {"a title\n  1  -2\t3 \r\n\r\n40;+5;-60;\r\n", clean},
            {"1 -2 3 40,5,-60", clean},
            {"1 2\n3 4\n5 6",
             "invalid input:1:1: 2 integers where 3 are due; rows and columns swapped?"},
            {"1 2 3 4\n5 6 7", "invalid input:1:1: 4 integers where 3 are due"},
            {"1 2 3\n4 5 6 7", "invalid input:2:1: 4 integers where 3 are due"},
            {"1 2 3\n4 100 6", "invalid input:2:3: 100 is more than 99"},
            {"1 2 3\n4 5-6", "invalid input:2:4: '-' where a digit or the integer's end is due"},
            {"1 2 3\n", "invalid input:2:1: the file ends after 1 row of 2"}});
    expect(echo_integers(2, 3),
           {{"1\n-2\n3\n\n40\n5\n-60", clean},
            {"1 -2\n3\n40 5\n-60", clean},
            {"1 -2 3 40\n5\n-60", clean},
            {"1\n2\n3 4 x 6", "invalid input:3:5: 'x' where an integer is due"},
            {"1\n2\n3 4", "invalid input:1:1: 1 integer where 3 are due"},
            {"1\n2\n3 4 5 6 7", "invalid input:1:1: 1 integer where 3 are due"},
            {"1\n2 3 4 5 6", "invalid input:1:1: 1 integer where 3 are due"},
            {"1 2 3\n4 5\n6", "invalid input:2:1: 2 integers where 3 are due"}});
    expect(echo_integers(1, 3), {{"1\n2\n3", "1 2 3\n"}});
    expect(echo_integers(ANY, 2), {{"1\n2", "invalid input:1:1: 1 integer where 2 are due"}});
    expect(echo_integers(ANY, ANY),
           {{clean, clean}, {"1 2\n\n3 4", "invalid input:3:1: text after all that own reads"}});
    expect(echo_integers(0, 4), {{"", ""}});
    expect(echo_integers(-2, 4), {{"", "invalid input: a grid cannot be -2 x 4"}});
}

TEST_F(OwnReader, IntegersOfEveryLengthComeBackAsTheyWere) {
    std::mt19937_64 wide{2};
    Numbers values = {INT64_MIN, INT64_MAX};
    for (int64_t power = 1; power <= INT64_MAX / 10; power *= 10)
        values.insert(values.end(), {power - 1, power, 1 - power, -power});
    while (values.size() < 40000)
        values.push_back(int64_t(wide()) >> wide() % 64);
    std::string text, crlf;
    for (size_t i = 0; i < values.size(); i++) {
        text += std::to_string(values[i]) + (i % 20 == 19 ? "\n" : " ");
        crlf += std::to_string(values[i]) + (i % 20 == 19 ? "\r\n" : " ");
    }
    use(reading([&](gridbatch_task *task) {
        gridbatch_grid grid = gridbatch_read_integers(task, ANY, 20, INT64_MIN, INT64_MAX);
        for (size_t i = 0; i < values.size(); i++)
            ASSERT_EQ(grid.integers[i / 20 * grid.stride + i % 20], values[i]);
        EXPECT_EQ(grid.integers[-grid.stride - 1], GRIDBATCH_OUTSIDE);
        EXPECT_EQ(grid.integers[grid.rows * grid.stride + grid.cols], GRIDBATCH_OUTSIDE);
        gridbatch_write_grid(task, grid);
    }));
    EXPECT_TRUE(solve(text) == text);
    EXPECT_TRUE(solve(crlf) == text);
}

TEST_F(OwnReader, ALineEndMayStraddleTwoReads) {
    use(reading(echo_grid(ANY, ANY, ".#")));
    const Rows grid = random_rows(100000, 1, ".#");
    for (const char *lead : {"", " ", "  "})
        for (const char *end : {"\r\n", "\r"})
            EXPECT_TRUE(solve(lead + text_of(grid, end)) == text_of(grid) + "-\n");
}

TEST_F(OwnReader, ABadInputRunsDestructorsAndCannotBeCaughtAway) {
    auto held = std::make_shared<int>();
    const std::string refusal = "invalid input:1:1: 7 is more than 1";
    expect(
        [&](gridbatch_task *task) {
            const std::vector<std::shared_ptr<int>> copies(3, held);
            gridbatch_read_integer(task, 0, 1);
        },
        {{"7", refusal}, {"1", ""}});
    EXPECT_EQ(held.use_count(), 1);
    expect(
        [](gridbatch_task *task) {
            try {
                gridbatch_read_integer(task, 0, 1);
            } catch (...) {
                gridbatch_task_printf(task, "caught");
            }
        },
        {{"7", refusal}});
}

TEST_F(OwnReader, ADifferenceInAnyGridGetsItsCell) {
    use(reading([](gridbatch_task *task) {
        gridbatch_task_printf(task, "first\n");
        std::memcpy(gridbatch_task_grid(task, 2, 2), ".#\n#.", 5);
        gridbatch_task_printf(task, "second\n");
        gridbatch_write_grid(task, gridbatch_read_integers(task, 2, 2, -99, 99));
    }));
    const std::string input = "1 -20\n30 4", head = "first\n.#\n#.\nsecond\n";
    EXPECT_EQ(solve(input), head + "1 -20\n30 4\n");
    EXPECT_EQ(check(input, "first \r\n.#\r\n#.\r\nsecond\r\n1 -20 \r\n30 4"), "ok");
    for (const auto &[answer, cause] : std::vector<std::pair<std::string, std::string>>{
             {"first\n.#\n##\n",
              "3:2: grid 1, row 2, column 2: expected '.', got '#'; 1 cell differs"},
             {head + "1 -20\n30 14\n",
              "6:4: grid 2, row 2, column 2: expected '4', got '14'; 1 cell differs"},
             {head + "1\n3 4 5\n", "5:2: grid 2, row 1, column 2: expected '-20', got the end of "
                                   "the line; 3 cells differ"},
             {head + "1 -20\n", "6:1: grid 2, row 2, column 1: expected '30', got the end of the "
                                "file; 2 cells differ"},
             {head + "1  -20\n30 4\n", "5:3: expected"},
             {head + "1 -20\n30 4\n5\n", "7:1: expected"},
             {"firth\n", "1:4: expected"}})
        EXPECT_PRED_FORMAT2(IsSubstring, "wrong answer:" + cause, check(input, answer));
}

TEST_F(OwnReader, ACheckerReadsTheInputAsItWas) {
    gridbatch_problem problem = reading([](gridbatch_task *task) {
        gridbatch_grid grid = gridbatch_read_grid(task, 1, ANY, "abc");
        gridbatch_task_write(task, grid.cells, 1);
        std::memset(grid.cells, 'x', grid.cols);
    });
    problem.check = [](gridbatch_task *task, const gridbatch_input *, const char *answer,
                       const char *) {
        gridbatch_grid grid = gridbatch_read_grid(task, 1, ANY, "abc");
        return std::memchr(grid.cells, *answer, grid.cols) ? GRIDBATCH_OK : GRIDBATCH_WRONG;
    };
    use(problem);
    EXPECT_EQ(check("ab", "b"), "ok");
    EXPECT_EQ(check("ab", "x"), "wrong answer: the problem rejects this answer");
}

TEST_F(OwnReader, NewGridsAreCleanAndFreedOnesAreUsedAgain) {
    expect(
        [](gridbatch_task *task) {
            gridbatch_grid kept = gridbatch_new_grid(task, 1, 2, 'k'), first = {};
            for (int round = 0; round < 3; round++) {
                gridbatch_grid grid = gridbatch_new_integers(task, 2, 3);
                int64_t *start = grid.integers - 5, *end = grid.integers + 12;
                EXPECT_EQ(std::count(start, end, 0), end - start);
                EXPECT_TRUE(!round || grid.integers == first.integers);
                std::fill(start, end, 7);
                gridbatch_free_grid(task, first = grid);
            }
            gridbatch_write_grid(task, kept);
        },
        {{"", "kk\n"}, {"", "kk\n"}});
}

/* Cells are numbered row by row. */
struct Plain {
    Rows grid;
    bool corners;

    size_t size() const {
        return grid.size() * grid[0].size();
    }

    char at(size_t cell) const {
        return grid[cell / grid[0].size()][cell % grid[0].size()];
    }

    /* Gives `step` more than its own value to each neighbour that is unset and that `joins`. */
    void flood(std::deque<size_t> queue, Numbers &values, int64_t unset, int64_t step,
               const std::function<bool(size_t, size_t)> &joins) const {
        for (size_t cols = grid[0].size(); !queue.empty(); queue.pop_front())
            for (size_t i = !corners, cell = queue.front(); i < 9; i += 1 + !corners) {
                size_t row = cell / cols + i / 3 - 1, col = cell % cols + i % 3 - 1;
                size_t next = row * cols + col;
                if (row < grid.size() && col < cols && values[next] == unset && joins(cell, next)) {
                    values[next] = values[cell] + step;
                    queue.push_back(next);
                }
            }
    }
};

Numbers cells_of(gridbatch_grid grid, int64_t frame) {
    Numbers cells;
    for (ptrdiff_t row = -1; row <= grid.rows; row++)
        for (ptrdiff_t col = -1; col <= grid.cols; col++) {
            int64_t value = grid.integers[row * grid.stride + col];
            if ((row >= 0 && row < grid.rows && col >= 0 && col < grid.cols) || value != frame)
                cells.push_back(value);
        }
    return cells;
}

/* The characters that follow the digits become integers whose low bits are a digit's. */
gridbatch_grid as_integers(gridbatch_task *task, gridbatch_grid grid) {
    gridbatch_grid integers = gridbatch_new_integers(task, grid.rows, grid.cols);
    for (ptrdiff_t i = 0; i < grid.rows * grid.stride; i++)
        if (grid.cells[i] != '\n')
            integers.integers[i] =
                grid.cells[i] == 'x' ? 1 - (INT64_C(1) << 32) : grid.cells[i] - '0';
    return integers;
}

void hold_against_definition(gridbatch_task *task, gridbatch_grid grid, const Rows &rows,
                             const char *cells, unsigned flags) {
    const Plain plain = {rows, bool(flags & GRIDBATCH_CORNERS)};
    auto chosen = [&](size_t cell) {
        return (!cells || std::strchr(cells, plain.at(cell))) != bool(flags & GRIDBATCH_ALL_BUT);
    };
    Numbers labels(plain.size()), steps(plain.size(), -1), sizes(1);
    std::deque<size_t> sources;
    for (size_t cell = 0; cell < plain.size(); cell++) {
        if (chosen(cell) && !labels[cell]) {
            labels[cell] = int64_t(sizes.size());
            sizes.push_back(0);
            plain.flood({cell}, labels, 0, 0, [&](size_t one, size_t other) {
                return chosen(other) &&
                       (!(flags & GRIDBATCH_EQUAL) || plain.at(one) == plain.at(other));
            });
        }
        sizes[labels[cell]]++;
        if (plain.at(cell) == '9')
            steps[sources.emplace_back(cell)] = 0;
    }
    plain.flood(sources, steps, -1, 1, [&](size_t, size_t other) { return chosen(other); });

    gridbatch_regions found = gridbatch_label_regions(task, grid, cells, flags);
    EXPECT_TRUE(cells_of(found.labels, 0) == labels);
    EXPECT_TRUE(Numbers(found.sizes, found.sizes + found.count + 1) == sizes);
    EXPECT_TRUE(cells_of(gridbatch_distances(task, grid, "9", cells, flags & ~GRIDBATCH_EQUAL),
                         -1) == steps);
}

TEST_F(OwnReader, RegionsAndDistancesFollowTheirDefinitions) {
    const size_t widths[] = {1, 2, 5, 63, 64, 65, 128, 200, 1024, 2100};
    const char *const mixes[] = {"01", "00111", "01x", "0111111111x", "1", "000000001x"};
    const char *const choices[] = {"1", "01", nullptr, "19"};
    with_each_kernel([&] {
        for (unsigned round = 0; round < 400 && !HasFailure(); round++) {
            size_t cols = widths[random() % 10];
            Rows rows =
                random_rows(1 + random() % (cols < 100 ? 30 : 7), cols, mixes[random() % 6]);
            for (size_t sources = random() % 4; sources--;)
                rows[random() % rows.size()][random() % cols] = '9';
            use(reading([&](gridbatch_task *task) {
                gridbatch_grid grid = gridbatch_read_grid(task, ANY, ANY, "019x");
                hold_against_definition(task, round & 8 ? as_integers(task, grid) : grid, rows,
                                        choices[random() % 4], round % 8);
            }));
            EXPECT_EQ(solve(text_of(rows)), "") << "round " << round;
        }
    });
}

TEST_F(OwnReader, TheExamples) {
    use(regions_example);
    EXPECT_EQ(solve("2\n2 3\n-1 -1 1\n1 4294967297 1\n1 1\n0\n"), "Case #1: 4\nCase #2: 1\n");
    EXPECT_EQ(solve("2\n1 1\n0\n"),
              "invalid input:4:1: the end of the file where an integer is due");
    use(maze_example);
    EXPECT_EQ(solve("S#E\n.#.\n...\n"), "6\n");
    EXPECT_EQ(solve("S#\n#E"), "-1\n");
    EXPECT_EQ(solve("S.\n.."), "invalid input: the grid of 2 x 2 has no 'E'");
    EXPECT_EQ(solve("SE\n.S"), "invalid input: a second 'S', in row 2, column 2 of the grid");
}

} // namespace
