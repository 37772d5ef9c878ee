/* Problems of a user's own, through the public header alone. */
#include "own_problem.h"

namespace {

std::string size_of(const Rows &rows) {
    return std::to_string(rows.size()) + " " + std::to_string(rows[0].size());
}

bool is_set(const Rows &grid, size_t row, size_t col) {
    return row < grid.size() && col < grid[0].size() && grid[row][col] == '#';
}

Rows life_step(const Rows &grid) {
    Rows next = grid;
    for (size_t row = 0; row < grid.size(); row++)
        for (size_t col = 0; col < grid[0].size(); col++) {
            int around = 0;
            for (size_t i = 0; i < 9; i++)
                around += i != 4 && is_set(grid, row + i / 3 - 1, col + i % 3 - 1);
            next[row][col] = around == 3 || (around == 2 && is_set(grid, row, col)) ? '#' : '.';
        }
    return next;
}

bool sink_island(Rows &grid, size_t row, size_t col) {
    if (!is_set(grid, row, col))
        return false;
    grid[row][col] = '.';
    for (size_t i = 1; i < 9; i += 2)
        sink_island(grid, row + i / 3 - 1, col + i % 3 - 1);
    return true;
}

TEST_F(OwnProblem, TheExamplesFollowTheirDefinitions) {
    for (int round = 0; round < 300; round++) {
        Rows start = random_rows(1 + random() % 12, 1 + random() % 70, round % 2 ? ".#" : "..#"),
             grid = start;
        for (int step = 0; step < round % 5; step++)
            grid = life_step(grid);
        use(life_example);
        ASSERT_EQ(solve(size_of(start) + " " + std::to_string(round % 5) + "\n" + text_of(start)),
                  text_of(grid));
        int islands = 0;
        grid = start;
        for (size_t i = 0; i < grid.size() * grid[0].size(); i++)
            islands += sink_island(grid, i / grid[0].size(), i % grid[0].size());
        use(count_islands_example);
        ASSERT_EQ(solve(size_of(start) + "\n" + text_of(start)), std::to_string(islands) + "\n");
    }
}

TEST_F(OwnProblem, EverySpellingGivesTheSameFramedCells) {
    const Solve framed = [](gridbatch_task *task, const gridbatch_input *input) {
        for (ptrdiff_t row = -1; row <= input->rows; row++)
            for (ptrdiff_t col = -1; col <= input->cols; col++) {
                bool inside = row >= 0 && row < input->rows && col >= 0 && col < input->cols;
                if (inside == (input->cells[row * input->stride + col] == '\n'))
                    return GRIDBATCH_ERROR;
            }
        return copy_cells(task, input);
    };
    use(problem_of(framed, "R C", ".SG09"));
    for (auto [rows, cols] : {std::pair{1, 1}, {3, 64}, {700, 500}, {3, 200000}, {90000, 2}}) {
        Rows grid = random_rows(rows, cols, ".SG09"), odd = grid;
        std::string header = size_of(grid), clean = text_of(grid);
        for (std::string &row : odd)
            if (random() % 40 == 0) {
                std::transform(row.begin(), row.end(), row.begin(), ::tolower);
                row.insert(0, random() % 2 ? "\n" : " ").append(random() % 2 ? "\r" : "");
            }
        for (const std::string &body :
             {clean, text_of(grid, "\r\n"), text_of(grid, "\r"), text_of(grid, " \n"), text_of(odd),
              clean.substr(0, clean.size() - 1)})
            ASSERT_TRUE(solve((header + "\n").append(body)) == clean) << header << message();
    }
    EXPECT_EQ(solve("\xef\xbb\xbfSample 1\n2\n2\nS . \n0,g\n"), "S.\n0G\n");
}

TEST_F(OwnProblem, ErrorsAreLocated) {
    use(problem_of(copy, "K C R"));
    EXPECT_EQ(solve("7 2 1\n.#\n"), ".#\n");
    EXPECT_EQ(solve("7 2 1\n.x\n"), "invalid input:2:2: 'x' is no own cell; its cells are '.#'");
    EXPECT_EQ(solve("7 2 1\n.\n"),
              "invalid input:2:1: 1 cell where 2 are due; rows and columns swapped?");
    EXPECT_EQ(solve("7 2 1 5\n.#\n"),
              "invalid input:1:7: a further number, where the header of own is 'K C R'");
    EXPECT_EQ(solve("7 2\n.#\n"), "invalid input:2:1: the header lacks the number of rows");
    EXPECT_EQ(solve("9223372036854775808 1 1\n.\n"), "invalid input:1:1: a number above 2^63 - 1");
    Rows grid = random_rows(900, 900, ".#");
    grid[777][123] = '\xe9';
    EXPECT_PRED_FORMAT2(IsSubstring, "input:779:124: ", solve("0 900 900\n" + text_of(grid)));
    use(problem_of(copy, "R"));
    EXPECT_EQ(solve("2\n.#\n#.\n"), ".#\n#.\n");
}

TEST_F(OwnProblem, AGridIsComparedCellByCell) {
    use(problem_of(copy));
    const std::string input = "2 2\n.#\n#.\n";
    for (const char *right :
         {".#\n#.\n", ".#\r\n#.", ".# \n#.\t\n\n \n", "\xef\xbb\xbf.#\r#.\r\x1a"})
        EXPECT_EQ(check(input, right), "ok");
    for (auto [answer, cause] :
         {std::pair{".#\n##\n", "2:2: row 2, column 2: expected '.', got '#'; 1 cell differs"},
          {".\n..\n",
           "1:2: row 1, column 2: expected '#', got the end of the line; 2 cells differ"},
          {".#.\n#.\n",
           "1:3: row 1, column 3: expected the end of the line, got '.'; 1 cell differs"},
          {".#\n#.\n##\n",
           "3:1: row 3, column 1: expected the end of the file, got '#'; 2 cells differ"},
          {"", "1:1: row 1, column 1: expected '.', got the end of the file; 4 cells differ"}})
        EXPECT_EQ(check(input, answer), std::string("wrong answer:") + cause);
    EXPECT_PRED_FORMAT2(IsSubstring, "wrong",
                        check(input, ".#\n#.\n" + std::string(17 << 20, '\n') + "#"));
}

TEST_F(OwnProblem, BytesTextRefusalsAndLastingScratch) {
    const Solve measure = [](gridbatch_task *task, const gridbatch_input *input) {
        int calls = ++*static_cast<int *>(gridbatch_task_scratch(task, 1000 * (input->size + 1)));
        if (!input->size)
            return gridbatch_task_fail(task, GRIDBATCH_INVALID, "nothing in call %d", calls);
        gridbatch_task_printf(task, "%zu ", input->size);
        gridbatch_task_write(task, input->bytes + input->size - 1, 1);
        return GRIDBATCH_OK;
    };
    use(problem_of(measure, nullptr, nullptr));
    EXPECT_EQ(solve("\xff\xfe\r\nx"), "5 x");
    EXPECT_EQ(solve(""), "invalid input: nothing in call 2");
    EXPECT_EQ(check("ab", "2 b \r\n\n"), "ok");
    EXPECT_EQ(check("ab", "2 c"), "wrong answer:1:3: expected 'b', found 'c'");
    EXPECT_EQ(solve("1 1\n#\n", "islands"), "O\n");
    EXPECT_EQ(solve("1 1\n#", "own"), "5 #");
    ASSERT_EQ(gridbatch_solver_set_own_problem(solver.get(), nullptr), GRIDBATCH_OK);
    EXPECT_EQ(solve("1 1\n#\n"), "O\n");
}

TEST_F(OwnProblem, MisuseIsAnErrorWhateverIsReturned) {
    const std::function<void(gridbatch_task *)> misuses[] = {
        [](gridbatch_task *task) { gridbatch_task_scratch(task, SIZE_MAX); },
        [](gridbatch_task *task) { gridbatch_task_grid(task, 0, 1); },
        [](gridbatch_task *task) { gridbatch_task_grid(task, 1, 1); },
        [](gridbatch_task *task) { gridbatch_read_word(task); },
        [](gridbatch_task *task) { gridbatch_new_integers(task, -1, 1); },
        [](gridbatch_task *task) { gridbatch_write_grid(task, {}); },
        [](gridbatch_task *task) { gridbatch_count_regions(task, {}, "#", 0); },
        [](gridbatch_task *task) {
            gridbatch_distances(task, gridbatch_new_grid(task, 1, 1, '#'), "#", "#",
                                GRIDBATCH_EQUAL);
        },
        [](gridbatch_task *task) { gridbatch_task_fail(task, GRIDBATCH_INVALID, "no return"); }};
    for (const auto &misuse : misuses) {
        const Solve careless = [&](gridbatch_task *task, const gridbatch_input *) {
            misuse(task);
            return GRIDBATCH_OK;
        };
        use(problem_of(careless));
        EXPECT_EQ(solve("1 1\n.\n").substr(0, 6), "error ");
    }
}

TEST_F(OwnProblem, AMalformedDescriptionIsRefused) {
    use(problem_of(copy));
    std::vector<gridbatch_problem> bad = {
        problem_of(copy, "N M"),       problem_of(copy, "R R C"),
        problem_of(copy, nullptr),     problem_of(copy, "R C", nullptr),
        problem_of(copy, "R C", ". "), problem_of(copy, "R C a b c d e f g h i j k l m n o")};
    bad.emplace_back(problem_of(copy)).solve = nullptr;
    bad.emplace_back(problem_of(copy)).name = "";
    bad.emplace_back(problem_of(copy)).reads_input = 1;
    bad.emplace_back(problem_of(copy)).size = 0;
    bad.emplace_back(problem_of(copy)).size += 8;
    for (const gridbatch_problem &problem : bad)
        EXPECT_EQ(gridbatch_solver_set_own_problem(solver.get(), &problem), GRIDBATCH_ERROR);
    EXPECT_PRED_FORMAT2(IsSubstring, "newer", message());
    EXPECT_EQ(solve("1 1\n#\n"), "#\n");
}

TEST_F(OwnProblem, ADescriptionOfTheFirstReleasesSizeHasNoFurtherMembers) {
    gridbatch_problem problem = problem_of(copy);
    problem.size = offsetof(gridbatch_problem, version) + sizeof problem.version;
    problem.reads_input = 1;
    use(problem);
    EXPECT_EQ(solve("1 1\n#\n"), "#\n");
}

TEST_F(OwnProblem, ASecondGridTakesTheFirstOnesPlace) {
    const Solve twice = [](gridbatch_task *task, const gridbatch_input *input) {
        gridbatch_task_grid(task, 5, 5);
        return copy_cells(task, input);
    };
    use(problem_of(twice));
    EXPECT_EQ(solve("1 1\n#\n"), "#\n");
}

TEST_F(OwnProblem, ABatchAsksTheCheckerAboutTheFileAndAboutTheSolver) {
    /* Any of the input's characters is right. The solver takes the last, even a line end. */
    const Solve last = [](gridbatch_task *task, const gridbatch_input *input) {
        gridbatch_task_write(task, input->bytes + input->size - 1, 1);
        return GRIDBATCH_OK;
    };
    gridbatch_problem problem = problem_of(last, nullptr, nullptr);
    problem.check = [](gridbatch_task *task, const gridbatch_input *input, const char *answer,
                       const char *) {
        bool right =
            std::strlen(answer) == 2 && answer[1] == '\n' && std::strchr(input->bytes, *answer);
        return right ? GRIDBATCH_OK
                     : gridbatch_task_fail(task, GRIDBATCH_WRONG, "not in the input");
    };
    const char *const files[][2] = {{"abc", "a \r\n\r\n"}, {"abc", "x\n"}, {"abc\n", "a\n"}};
    for (int i = 0; i < 3; i++) {
        write("set/" + std::to_string(i) + ".in", files[i][0]);
        write("set/" + std::to_string(i) + ".ans", files[i][1]);
    }
    std::unique_ptr<gridbatch_batch, void (*)(gridbatch_batch *)> batch{gridbatch_batch_new(),
                                                                        gridbatch_batch_free};
    ASSERT_EQ(gridbatch_batch_set_own_problem(batch.get(), &problem), GRIDBATCH_OK);
    gridbatch_batch_add_set(batch.get(), path("set").c_str());
    EXPECT_EQ(gridbatch_batch_run(batch.get(), path("out").c_str(), GRIDBATCH_VERIFY),
              GRIDBATCH_WRONG);
    const gridbatch_status due[] = {GRIDBATCH_OK, GRIDBATCH_WRONG, GRIDBATCH_ERROR};
    for (int i = 0; i < 3; i++)
        EXPECT_EQ(gridbatch_case_status(gridbatch_batch_case(batch.get(), i)), due[i]);
    EXPECT_PRED_FORMAT2(IsSubstring, "1.ans: not in the input",
                        gridbatch_batch_message(batch.get()));
    EXPECT_EQ(read("out/0.out"), "c");
}

} // namespace
