/* A solver for problems that the tests describe, through the public header alone. */
#pragma once

#include <gridbatch/gridbatch.h>

#include "scratch.h"
extern "C" {
#include "api_from_c.h"
}

#include <algorithm>
#include <cstring>
#include <functional>
#include <memory>
#include <random>
#include <vector>

using testing::IsSubstring;
using Rows = std::vector<std::string>;
using Solve = std::function<gridbatch_status(gridbatch_task *, const gridbatch_input *)>;

inline gridbatch_problem problem_of(const Solve &solve, const char *header = "R C",
                                    const char *cells = ".#") {
    auto call = [](gridbatch_task *task, const gridbatch_input *input) {
        return (*static_cast<const Solve *>(input->context))(task, input);
    };
    return {sizeof(gridbatch_problem),  "own", header, cells, call, nullptr,
            const_cast<Solve *>(&solve)};
}

inline gridbatch_status copy_cells(gridbatch_task *task, const gridbatch_input *input) {
    std::memcpy(gridbatch_task_grid(task, input->rows, input->cols), input->cells,
                input->rows * input->stride);
    return GRIDBATCH_OK;
}

inline std::string text_of(const Rows &rows, const std::string &end = "\n") {
    std::string text;
    for (const std::string &row : rows)
        text += row + end;
    return text;
}

class OwnProblem : public Scratch {
  protected:
    std::unique_ptr<gridbatch_solver, void (*)(gridbatch_solver *)> solver{gridbatch_solver_new(),
                                                                           gridbatch_solver_free};
    std::mt19937 random{1};
    const Solve copy = copy_cells;

    void use(const gridbatch_problem &problem) {
        ASSERT_EQ(gridbatch_solver_set_own_problem(solver.get(), &problem), GRIDBATCH_OK)
            << message();
    }

    std::string message() const {
        return gridbatch_solver_message(solver.get());
    }

    /* The answer, or else the status and the message. */
    std::string solve(const std::string &input, const char *name = nullptr) {
        const char *answer;
        size_t size;
        gridbatch_status status =
            gridbatch_solve(solver.get(), name, input.data(), input.size(), &answer, &size);
        return status == GRIDBATCH_OK ? std::string(answer, size)
                                      : gridbatch_status_name(status) + (" " + message());
    }

    std::string check(const std::string &input, const std::string &answer) {
        gridbatch_status status = gridbatch_check(solver.get(), nullptr, input.data(), input.size(),
                                                  answer.data(), answer.size());
        return status == GRIDBATCH_OK ? "ok" : gridbatch_status_name(status) + (" " + message());
    }

    Rows random_rows(size_t rows, size_t cols, const std::string &cells) {
        Rows grid(rows, std::string(cols, ' '));
        for (std::string &row : grid)
            std::generate(row.begin(), row.end(), [&] { return cells[random() % cells.size()]; });
        return grid;
    }
};
