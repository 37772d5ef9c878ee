extern "C" {
#include "crew/mailbox.h"
}

#include <gtest/gtest.h>

#include <cstring>
#include <memory>
#include <string>

namespace {

class Mailbox : public testing::Test {
  protected:
    void TearDown() override {
        gb_record_reset(&got);
        gb_arena_free(&arena);
    }

    void post(size_t number, const std::string &message) {
        gb_record record = {};
        record.problem = number % 3 ? "life" : "life-like";
        record.input_id = number;
        gb_record_set(&record, GB_STATUS_WRONG, "%s", message.c_str());
        record.diff = gb_diff_new(1, 2);
        record.diff->count = number;
        memcpy(record.diff->actual, "#.", 2);
        gb_mailbox_post(box.get(), number, &record);
        gb_record_reset(&record);
    }

    bool take() {
        gb_record_reset(&got);
        return gb_mailbox_take(box.get(), &reader, &arena, &turn, &got);
    }

    std::unique_ptr<gb_mailbox> box = std::make_unique<gb_mailbox>();
    gb_mail_reader reader = {};
    gb_arena arena = {};
    gb_record got = {};
    size_t turn = 0;
};

TEST_F(Mailbox, CarriesRecordsAroundTheRing) {
    for (size_t number = 0; box->posted < 5 * size_t{GB_MAILBOX_BYTES}; number++) {
        const std::string message(1 + number % 700, char('a' + number % 26));
        post(number, message);
        ASSERT_TRUE(take());
        ASSERT_EQ(turn, number);
        ASSERT_EQ(got.input_id, number);
        ASSERT_EQ(got.message, message);
        ASSERT_STREQ(got.problem, number % 3 ? "life" : "life-like");
        ASSERT_EQ(got.diff->count, number);
        ASSERT_EQ(std::string(got.diff->actual, 2), "#.");
        ASSERT_FALSE(take());
    }
    EXPECT_FALSE(reader.damaged);
}

TEST_F(Mailbox, RefusesALetterWithAnyByteChanged) {
    post(1, "message");
    for (size_t at = 0; at < box->posted; at++) {
        box->ring[at] ^= 0x40;
        reader = {};
        EXPECT_FALSE(take()) << at;
        EXPECT_TRUE(reader.damaged) << at;
        box->ring[at] ^= 0x40;
    }
    reader = {};
    EXPECT_TRUE(take());
}

} // namespace
