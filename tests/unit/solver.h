// Runs a built-in problem from text to text, with every kernel that this CPU can run.
#pragma once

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

using reference::Rows;
using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

const uint32_t awkward_widths[] = {1,   2,   3,   7,   31,  32,  33,  62,  63,  64,  65,  66,
                                   126, 127, 128, 129, 130, 191, 192, 256, 510, 511, 512, 513};

inline const gb_builtin *problem_named(const char *name) {
    gb_error error;
    return gb_builtin_find(name, nullptr, &error);
}

inline std::vector<std::string> kinds_of(const char *problem) {
    std::vector<std::string> kinds;
    while (const char *kind = gb_kind_name(problem_named(problem), kinds.size()))
        kinds.emplace_back(kind);
    return kinds;
}

inline std::string joined(const Rows &rows) {
    std::string text;
    for (const std::string &row : rows)
        text.append(row).push_back('\n');
    return text;
}

inline Rows lines_of(const std::string &text) {
    Rows rows;
    std::istringstream stream(text);
    for (std::string row; std::getline(stream, row);)
        rows.push_back(row);
    return rows;
}

inline bool holds(const Rows &rows, char cell) {
    return joined(rows).find(cell) != std::string::npos;
}

class Solver : public testing::Test {
  protected:
    gb_error error{};
    const gb_problem any = gb_builtin_problem(nullptr);
    gb_worker *worker = gb_worker_new(&any, nullptr, &error);
    gb_plane_case *planes = gb_planes_of(worker->instance);
    gb_random random{2026};
    const gb_builtin *stand_in = nullptr; // solves in the place of the problem's own solver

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

    bool read_and_solve() {
        gb_instance *instance = worker->instance;
        if (!instance->type->read(instance, worker->sources, &error))
            return false;
        planes->builtin = stand_in ? stand_in : planes->builtin;
        return instance->type->solve(instance, &error);
    }

    std::string answer_to(const char *problem, const std::string &input) {
        gb_buffer output{};
        planes->forced = problem_named(problem);
        bool solved = open(input) && read_and_solve() &&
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
