// The library from C++: solves a case in memory, then verifies a set. It ends with the same line as
// examples/verify_set.c.
#include <gridbatch/gridbatch.h>

#include <iostream>
#include <memory>
#include <string>

// The library has a function of this name too, which must stay its own affair.
extern "C" int gb_set_open() {
    return 0;
}

static bool solves_in_memory() {
    std::unique_ptr<gridbatch_solver, decltype(&gridbatch_solver_free)> solver(
        gridbatch_solver_new(), gridbatch_solver_free);
    const std::string input = "1 2 5\n.O\n";
    const char *answer = nullptr;
    size_t size = 0;
    return solver &&
           gridbatch_solve(solver.get(), nullptr, input.data(), input.size(), &answer, &size) ==
               GRIDBATCH_OK &&
           std::string(answer, size) == "OO\n";
}

int main(int argc, char **argv) {
    std::unique_ptr<gridbatch_batch, decltype(&gridbatch_batch_free)> batch(gridbatch_batch_new(),
                                                                            gridbatch_batch_free);
    if (argc != 2 || !batch || !solves_in_memory())
        return 2;
    size_t seen = 0;
    auto count = [](void *total, const gridbatch_case *, size_t, size_t) {
        ++*static_cast<size_t *>(total);
    };
    gridbatch_batch_set_progress(batch.get(), count, &seen);
    if (gridbatch_batch_add_set(batch.get(), argv[1]) != GRIDBATCH_OK ||
        gridbatch_batch_run(batch.get(), nullptr, GRIDBATCH_VERIFY) != GRIDBATCH_OK) {
        std::cerr << gridbatch_batch_message(batch.get()) << '\n';
        return 1;
    }
    std::cout << "all " << seen << " cases are ok\n";
}
