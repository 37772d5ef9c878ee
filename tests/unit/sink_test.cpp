/* The sink's blocks and preallocation, against a plain string. */
extern "C" {
#include "io/sink.h"
}

#include "scratch.h"

#include <cstring>
#include <fcntl.h>
#include <random>
#include <unistd.h>

namespace {

class Sink : public Scratch {
  protected:
    void TearDown() override {
        gb_sink_free(&sink);
        Scratch::TearDown();
    }

    int create(const std::string &name) {
        return open(path(name).c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666);
    }

    void add(const std::string &piece, unsigned way) {
        if (way == 0) {
            gb_sink_write(&sink, piece.data(), piece.size());
        } else if (way == 1) {
            gb_sink_printf(&sink, "%s", piece.c_str());
        } else {
            char *room = gb_sink_reserve(&sink, piece.size());
            ASSERT_NE(room, nullptr);
            sink.next = static_cast<char *>(mempcpy(room, piece.data(), piece.size()));
        }
    }

    static constexpr size_t BLOCK = GB_SINK_BLOCK_BYTES;
    gb_sink sink{};
    gb_error error{};
};

TEST_F(Sink, PiecesOfAnySizeArePassedOnInWholeBlocks) {
    const size_t sizes[] = {0, 1, 2001, BLOCK / 2, BLOCK - 1, BLOCK, BLOCK + 1, 2 * BLOCK + 7};
    std::mt19937 random(1);
    std::string letters(3 * BLOCK, 'a');
    for (char &letter : letters)
        letter = static_cast<char>('a' + random() % 26);
    for (int round = 0; round < 40; round++) {
        int fd = create("file");
        ASSERT_TRUE(gb_sink_open_new_file(&sink, fd, GB_PLAIN, &error));
        std::string due;
        for (int i = 0; i < 6; i++) {
            std::string piece = letters.substr(random() % 1000, sizes[random() % std::size(sizes)]);
            add(piece, random() % 3);
            due += piece;
            ASSERT_EQ(sink.stored_bytes % BLOCK, 0U);
        }
        ASSERT_TRUE(gb_sink_finish(&sink, &error));
        close(fd);
        ASSERT_TRUE(read("file") == due) << "round " << round;
    }
}

TEST_F(Sink, AWrongExpectationLeavesTheContentAlone) {
    for (size_t size : {size_t{5}, 3 * BLOCK}) {
        int fd = create("file");
        ASSERT_TRUE(gb_sink_open_new_file(&sink, fd, GB_PLAIN, &error));
        gb_sink_expect(&sink, 2 * BLOCK);
        add(std::string(size, 'x'), 0);
        ASSERT_TRUE(gb_sink_finish(&sink, &error));
        close(fd);
        EXPECT_TRUE(read("file") == std::string(size, 'x')) << size;
    }
}

TEST_F(Sink, AFailureSticks) {
    write("file", "");
    int fd = open(path("file").c_str(), O_RDONLY);
    ASSERT_TRUE(gb_sink_open_fd(&sink, fd, GB_PLAIN, &error));
    add(std::string(BLOCK + 5, 'x'), 0);
    add("more", 1);
    EXPECT_EQ(gb_sink_reserve(&sink, 1), nullptr);
    EXPECT_FALSE(gb_sink_finish(&sink, &error));
    close(fd);
}

} // namespace
