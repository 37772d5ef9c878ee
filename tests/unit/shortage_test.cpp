// Telling the machine's trouble from a program's fault.
extern "C" {
#include "judge/ending.h"
}

#include <gtest/gtest.h>

#include <csignal>
#include <cstring>
#include <string>
#include <sys/wait.h>

namespace {

void expect_lack(const char *found, const char *wanted) {
    if (wanted)
        EXPECT_NE(std::string(found ? found : "").find(wanted), std::string::npos) << wanted;
    else
        EXPECT_STREQ(found, nullptr);
}

TEST(Shortage, ACompilerIsBelievedUnlessItQuotesTheSource) {
    const struct {
        const char *said, *source, *lack;
    } table[] = {
        {"a.c:1:1: fatal error: error writing to ccX.s: No space left on device", "", "disk"},
        {"ld: final link failed: Disk quota exceeded", "", "quota"},
        {"cc1plus: out of memory allocating 65536 bytes", "", "memory"},
        {"Could not reserve enough space for object heap", "", "memory"},
        {"fatal error: stdio.h: Too many open files", "", "open files"},
        {"cc: vfork: Resource temporarily unavailable", "", "processes"},
        {"a.c:1:2: error: #error out of memory", "#error out of memory", nullptr},
        {"a.c:1:1: error: expected ';'", "", nullptr}};
    for (const auto &row : table) {
        SCOPED_TRACE(row.said);
        expect_lack(gb_compiler_shortage(row.said, row.source), row.lack);
    }
}

TEST(Shortage, AProgramIsBelievedOnlyIfTheMachineWasShort) {
    const uint64_t plenty = UINT64_MAX, little = 1 << 20;
    const int failed = W_EXITCODE(1, 0);
    const struct {
        int status;
        gb_breach breach;
        const char *said;
        uint64_t disk;
        bool memory_ran_out;
        const char *lack;
    } table[] = {{failed, GB_BREACH_NONE, "", 0, false, "disk"},
                 {failed, GB_BREACH_NONE, "No space left on device", little, false, "disk"},
                 {failed, GB_BREACH_NONE, "", little, false, nullptr},
                 {failed, GB_BREACH_NONE, "No space left on device", plenty, false, nullptr},
                 {0, GB_BREACH_NONE, "", 0, false, nullptr},
                 {SIGKILL, GB_BREACH_NONE, "", plenty, true, "memory"},
                 {SIGKILL, GB_BREACH_NONE, "", plenty, false, nullptr},
                 {SIGKILL, GB_BREACH_CPU, "", 0, true, nullptr},
                 {failed, GB_BREACH_NONE, "", plenty, true, nullptr}};
    const gb_limits limits = {1000000000, 256 << 20, 256 << 20};
    for (const auto &row : table) {
        SCOPED_TRACE(&row - table);
        gb_ending ending = {};
        ending.wait_status = row.status;
        ending.breach = row.breach;
        ending.free_disk_bytes = row.disk;
        ending.memory_ran_out = row.memory_ran_out;
        ending.stderr_size = static_cast<uint32_t>(strlen(row.said));
        memcpy(ending.stderr_tail, row.said, ending.stderr_size);
        expect_lack(gb_program_shortage(&ending, &limits), row.lack);
    }
}

} // namespace
