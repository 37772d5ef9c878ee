/* gzip straight from the planes, against the plain text and three inflaters. */
extern "C" {
#include "grid/writer.h"
#include "io/contents.h"
}

#include "scratch.h"

#include <random>
#include <zlib.h>

namespace {

class PlaneGzip : public Scratch {
  protected:
    void TearDown() override {
        gb_answer_free(&answer);
        gb_sink_free(&sink);
        Scratch::TearDown();
    }

    /* Fills `answer` with noise, and returns its text. */
    std::string draw(uint32_t rows, uint32_t cols, std::discrete_distribution<unsigned> codes) {
        std::string text = format.answer_header ? format.answer_header + std::string("\n") : "";
        answer.has_high = codes.max() == 3;
        for (gb_plane *plane : {&answer.low, &answer.high}) {
            EXPECT_TRUE(gb_plane_resize(plane, rows, cols, &error));
            gb_plane_fill(plane, false);
        }
        for (uint32_t row = 0; row < rows; row++, text += '\n')
            for (uint32_t col = 0; col < cols; col++) {
                unsigned code = codes(random);
                gb_plane_set(&answer.low, row, col, code & 1);
                gb_plane_set(&answer.high, row, col, code & 2);
                text += format.answer_cells[code];
            }
        return text;
    }

    /* From the planes, or from the text by the library. */
    std::string pack(gb_compression compression, const std::string &text = "") {
        gb_buffer bytes{};
        EXPECT_TRUE(gb_sink_open_memory(&sink, &bytes, compression, &error));
        if (text.empty())
            gb_write_answer(&sink, gb_kernels_choose(&error), &format, &answer);
        else
            gb_sink_write(&sink, text.data(), text.size());
        EXPECT_TRUE(gb_sink_finish(&sink, &error));
        std::string packed(bytes.data, bytes.size);
        gb_buffer_free(&bytes);
        return packed;
    }

    void expect_inflates_to(const std::string &packed, const std::string &text) {
        write("answer.gz", packed);
        std::string by_zlib(text.size() + 1, 0);
        gzFile file = gzopen(path("answer.gz").c_str(), "rb");
        by_zlib.resize(gzfread(by_zlib.data(), 1, by_zlib.size(), file));
        EXPECT_EQ(gzclose(file), Z_OK);
        EXPECT_TRUE(by_zlib == text);

        gb_source source{}; /* ISA-L, where it is built in */
        gb_buffer ours{};
        EXPECT_TRUE(gb_source_open(&source, path("answer.gz").c_str(), GB_SOURCE_BYTES, &error) &&
                    gb_read_rest(&source, &ours, &error) &&
                    std::string(ours.data, ours.size) == text);
        gb_buffer_free(&ours);
        gb_source_free(&source);
        EXPECT_EQ(std::system(("gzip -t " + path("answer.gz")).c_str()), 0);
    }

    gb_format format{};
    gb_answer answer{};
    gb_sink sink{};
    gb_error error{};
    std::mt19937 random{12};
};

TEST_F(PlaneGzip, NoiseIsStandardAndSmallerAtOddWidths) {
    std::copy_n(".O?X", 4, format.answer_cells);
    const std::discrete_distribution<unsigned> mixes[] = {
        {1, 1}, {6, 3, 0, 1}, {3, 1, 0, 6}, {1, 2}, {1, 6, 0, 3}};
    size_t turn = 0;
    for (uint32_t cols : {256, 257, 263, 271, 1000, 1023, 1025, 2047, 40001, 300007, 999999}) {
        SCOPED_TRACE(cols);
        format.answer_header = turn % 2 ? "1" : nullptr;
        std::string text = draw((1 << 20) / cols + 1, cols, mixes[turn++ % std::size(mixes)]);
        std::string packed = pack(GB_GZIP_FAST), by_library = pack(GB_GZIP_FAST, text);
        expect_inflates_to(packed, text);
        EXPECT_LE(packed.size(), by_library.size());
#ifdef GB_HAVE_ISAL
        EXPECT_LT(packed.size(), by_library.size());
#endif
    }
}

TEST_F(PlaneGzip, RunsAndRepeatableStreamsAreLeftToTheLibrary) {
    std::copy_n(".O?X", 4, format.answer_cells);
    std::string text = draw(1100, 1001, {99, 1});
    EXPECT_TRUE(pack(GB_GZIP_FAST).size() < text.size() / 16);
    expect_inflates_to(pack(GB_GZIP_FAST), text);
    text = draw(1100, 1001, {1, 1});
    EXPECT_NE(pack(GB_GZIP_REPEATABLE)[9], '\xff') << "zlib names its operating system";
}

} // namespace
