// Comparing texts, reading Java sources, and the search and shrinking behind `stress`.
extern "C" {
#include "compare/texts.h"
#include "judge/languages.h"
#include "judge/stress/samples.h"
#include "judge/stress/shrink.h"
#include "problem/builtin/table.h"
}

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <random>
#include <string>
#include <vector>

namespace {

using Comparer = std::function<bool(gb_source *, gb_source *, gb_text_difference *,
                                    const gb_source **, gb_error *)>;

class TextCompare : public testing::Test {
  protected:
    gb_source left{}, right{};
    gb_error error{};

    void TearDown() override {
        gb_source_free(&left);
        gb_source_free(&right);
    }

    void open(gb_source *source, const std::string &text) {
        ASSERT_TRUE(
            gb_source_open_memory(source, text.data(), text.size(), GB_SOURCE_TEXT, &error));
    }

    gb_text_difference compare(const Comparer &comparer, const std::string &expected,
                               const std::string &actual) {
        open(&left, expected);
        open(&right, actual);
        gb_text_difference difference{};
        const gb_source *failed = nullptr;
        EXPECT_TRUE(comparer(&left, &right, &difference, &failed, &error)) << error.message;
        return difference;
    }

    std::string describe(const Comparer &comparer, const std::string &expected,
                         const std::string &actual) {
        gb_text_difference at = compare(comparer, expected, actual);
        return !at.found ? "same"
                         : std::to_string(at.line) + ":" + std::to_string(at.column) + " " +
                               at.expected + "|" + at.actual;
    }

    size_t window_size() {
        const std::string text(8 << 20, 'x');
        open(&left, text);
        return gb_source_available(&left);
    }

    void expect_as_reference(const std::string &expected, const std::string &actual);
};

Comparer by_rules(const gb_comparison &rules) {
    return [=](gb_source *expected, gb_source *actual, gb_text_difference *difference,
               const gb_source **failed, gb_error *error) {
        return gb_compare_tokens(expected, actual, &rules, difference, failed, error);
    };
}

Comparer by_tokens(double tolerance = -1, bool same_lines = false) {
    return by_rules({GB_COMPARE_TOKENS, {same_lines, tolerance}});
}

Comparer by_kattis(gb_kattis_rules rules = {}) {
    return by_rules({GB_COMPARE_KATTIS, {}, rules});
}

std::vector<std::string> split(std::string text, const char *separators) {
    if (!text.empty() && text.back() == '\x1a')
        text.pop_back();
    for (size_t at; (at = text.find("\xc2\xa0")) != std::string::npos;)
        text.replace(at, 2, "~"); // a blank, but no space
    std::vector<std::string> parts;
    for (size_t start = 0; start <= text.size();) {
        size_t end = std::min(text.find_first_of(separators, start), text.size());
        parts.push_back(text.substr(start, end - start));
        start = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
    }
    return parts;
}

// The first line that differs, from 1, or 0.
size_t reference_line(const std::string &expected, const std::string &actual) {
    std::vector<std::string> sides[] = {split(expected, "\r\n"), split(actual, "\r\n")};
    size_t count = std::max(sides[0].size(), sides[1].size());
    for (auto &lines : sides) {
        lines.resize(count);
        for (std::string &line : lines)
            line.erase(line.find_last_not_of(" \t~") + 1);
    }
    for (size_t i = 0; i < count; i++)
        if (sides[0][i] != sides[1][i])
            return i + 1;
    return 0;
}

std::vector<std::string> reference_tokens(const std::string &text) {
    std::vector<std::string> tokens = split(text, " \t\r\n~");
    tokens.erase(std::remove(tokens.begin(), tokens.end(), ""), tokens.end());
    return tokens;
}

void TextCompare::expect_as_reference(const std::string &expected, const std::string &actual) {
    auto end_of = [](const std::string &text) {
        return testing::PrintToString(text.substr(text.size() - std::min<size_t>(text.size(), 24)));
    };
    gb_text_difference lines = compare(gb_compare_lines, expected, actual);
    EXPECT_EQ(lines.found ? lines.line : 0, reference_line(expected, actual))
        << end_of(expected) << end_of(actual);
    EXPECT_EQ(compare(by_tokens(), expected, actual).found,
              reference_tokens(expected) != reference_tokens(actual))
        << end_of(expected) << end_of(actual);
    EXPECT_EQ(compare(gb_compare_exactly, expected, actual).found, expected != actual);
    EXPECT_EQ(compare(by_kattis({true, true}), expected, actual).found, expected != actual);
}

// Two short texts that are at most two edits apart.
std::pair<std::string, std::string> similar_texts(std::mt19937 &random) {
    const std::vector<std::string> pieces = {"a",  "b",  " ",    " ",    "\t",   "\n",      "\n",
                                             "\r", "\r", "\x1a", "\xc3", "\xa0", "\xc2\xa0"};
    std::string one;
    for (size_t length = random() % 10; length; length--)
        one += pieces[random() % pieces.size()];
    std::string other = one;
    for (size_t edits = random() % 3; edits; edits--) {
        size_t at = random() % (other.size() + 1), removed = random() % 2, added = random() % 2;
        other.replace(at, removed, added ? pieces[random() % pieces.size()] : "");
    }
    return {one, other};
}

TEST_F(TextCompare, ShortTextsAgreeWithTheReference) {
    std::mt19937 random(1);
    for (int i = 0; i < 50000 && !HasFailure(); i++) {
        auto [one, other] = similar_texts(random);
        expect_as_reference(one, other);
    }
}

TEST_F(TextCompare, TextsAgreeWithTheReferenceWhereAWindowEnds) {
    std::mt19937 random(2);
    const size_t window = window_size();
    ASSERT_LT(window, 4U << 20);
    for (int i = 0; i < 240 && !HasFailure(); i++) {
        std::string start(window - 70 * (i % 4 == 0) - random() % 10, 'x');
        for (size_t at = 1000; at < start.size(); at += 9000)
            start.replace(at, 2, at % 2000 ? "\r\n" : "\n\r");
        auto [one, other] = similar_texts(random);
        const std::string rest = i % 3 ? "" : std::string(100, 'y');
        // Blanks in the first line put the two windows out of step.
        std::string shifted = std::string(random() % 3, ' ') + "\n";
        expect_as_reference(("\n" + start).append(one).append(rest),
                            shifted.append(start).append(other).append(rest));
    }
}

TEST_F(TextCompare, LinesNameThePlaceAndBothSides) {
    EXPECT_EQ(describe(gb_compare_lines, "1 2\n3 4\n", "1 2  \r\n3 5 \n"), "2:3 4|5 ");
    EXPECT_EQ(describe(gb_compare_lines, "a\xc2\xa0 \n\xc2\xa0", "a\n"), "same");
    EXPECT_EQ(describe(gb_compare_lines, "a\n", "a\n\n\nb"), "4:1 |b");
    EXPECT_EQ(describe(gb_compare_lines, "a  b\n", "a \n"), "1:4 b|");
    EXPECT_EQ(describe(gb_compare_lines, "a\n", "a" + std::string(99, ' ') + "b\n"), "1:101 |b");
    EXPECT_EQ(describe(gb_compare_lines, "a\n", " a\n"), "1:1 a| a");
    EXPECT_EQ(describe(gb_compare_lines, "x\xc3\xa9\n", "x\xc3\xa8\n"), "1:2 \xc3\xa9|\xc3\xa8");
    EXPECT_EQ(describe(gb_compare_lines, "\xef\xbb\xbfx\n", std::string("\xff\xfex\0", 4)), "same");
}

TEST_F(TextCompare, BlanksMayBeLongerThanAWindow) {
    const std::string blanks(2 * window_size(), ' ');
    EXPECT_EQ(describe(gb_compare_lines, "a\nb", "a" + blanks + "\nb" + blanks), "same");
    EXPECT_TRUE(compare(gb_compare_lines, "a\nb", "a" + blanks + "b").found);
}

TEST_F(TextCompare, ToleranceIsAbsoluteOrRelativeAndOnlyForNumbers) {
    EXPECT_EQ(describe(by_tokens(0.1), "0.3 1000 -0 yes", "0.4\n1.1e3 0.0 yes"), "same");
    EXPECT_EQ(describe(by_tokens(0.1), "0.3 1000", "0.3 1101"), "1:5 1000|1101");
    for (const char *token : {"nan", "inf", "0x1", "1x", "1e99999", "1.0.0", ""})
        EXPECT_TRUE(compare(by_tokens(1e9), "1", token).found) << token;
    EXPECT_EQ(describe(by_tokens(), "1.0", "1.00"), "1:1 1.0|1.00");
}

TEST_F(TextCompare, TokensCanBeHeldToTheirLines) {
    EXPECT_EQ(describe(by_tokens(0, true), "1 2\r\n3\r\n", "1.0   2\n3\n\n"), "same");
    EXPECT_EQ(describe(by_tokens(0, true), "1 2\n3\n", "1\n2 3\n"), "1:2 2|");
    EXPECT_EQ(describe(by_tokens(0, true), "1\n2\n", "1 2\n"), "1:3 |2");
}

TEST_F(TextCompare, ANoBreakSpaceIsABlankButForKattisAndBytes) {
    const struct {
        const char *expected, *actual;
        bool lines, tokens;
    } table[] = {{"1\n2\n", "1\u00a0\n2\u00a0", true, true},
                 {"1 2", "1\u00a02", false, true},
                 {"1", "\u00a01", false, true},
                 {"12", "1\u00a02", false, false},
                 {"1", "1\xa0", false, false},
                 {"\xc3", "\u00e0", false, false}};
    for (const auto &row : table) {
        SCOPED_TRACE(row.actual);
        EXPECT_NE(compare(gb_compare_lines, row.expected, row.actual).found, row.lines);
        for (const Comparer &comparer : {by_tokens(), by_tokens(0.1), by_tokens(0, true)})
            EXPECT_NE(compare(comparer, row.expected, row.actual).found, row.tokens);
        EXPECT_TRUE(compare(by_kattis(), row.expected, row.actual).found);
        EXPECT_TRUE(compare(gb_compare_exactly, row.expected, row.actual).found);
    }
}

TEST_F(TextCompare, KattisGivesTheVerdictsOfItsSpecification) {
    const gb_kattis_rules plain = {}, by_case = {true}, by_space = {false, true},
                          absolute = {false, false, true, 0.5, 0},
                          relative = {false, false, true, 0, 0.5};
    const struct {
        gb_kattis_rules rules;
        std::string expected, actual, result;
    } table[] = {{plain, "Yes 1\n", " \f\v\t\r\nyES\n1", "same"},
                 {plain, "", "\n", "same"},
                 {plain, "1", "1.0", "1:1 1|1.0"},
                 {plain, "a b", "a\n", "2:1 b|"},
                 {plain, "a", "a b", "1:3 |b"},
                 {plain, "a", "a\x1a", "1:1 a|a\x1a"},
                 {plain, "\u00e9", "\u00c9", "1:1 \u00e9|\u00c9"},
                 {plain, "[", "{", "1:1 [|{"},
                 {plain, {"a\0b", 3}, {"a\0c", 3}, "1:1 a?b|a?c"},
                 {by_case, "Yes", "yes", "1:1 Yes|yes"},
                 {by_space, " Yes\t1\n", " yes\t1\n", "same"},
                 {by_space, "a\nb c", "a\nb  c", "2:2  |  "},
                 {by_space, "a b", "a\tb", "1:2  |\t"},
                 {by_space, "a\n", "a", "1:2 \n|"},
                 {by_space, "a", " a", "1:1 a| "},
                 {absolute, "100 -0 Yes", "100.5 +.5e0 yes", "same"},
                 {absolute, "100", "100.51", "1:1 100|100.51"},
                 {absolute, "0.3", "0." + std::string(5000, '3'), "same"},
                 {absolute, "1", "0x1", "1:1 1|0x1"},
                 {absolute, "1", "nan", "1:1 1|nan"},
                 {absolute, "0", "", "1:1 0|"},
                 {absolute, "nan inf", "NaN INF", "same"},
                 {relative, "100 -100", "150 -5e1", "same"},
                 {relative, "100", "151", "1:1 100|151"},
                 {relative, "0", "1e-300", "1:1 0|1e-300"},
                 {{false, false, true, 0.5, 0.5}, "0 100", "0.5 150", "same"}};
    for (const auto &row : table)
        EXPECT_EQ(describe(by_kattis(row.rules), row.expected, row.actual), row.result)
            << row.actual;
}

TEST_F(TextCompare, ExactComparisonSeesLineEnds) {
    EXPECT_EQ(describe(gb_compare_exactly, "a\nb\n", "a\nb\r\n"), "2:2 \n|\r\n");
    EXPECT_EQ(describe(gb_compare_exactly, "a\n", "a"), "1:2 \n|");
}

std::string java_names(const char *source) {
    gb_java_names names;
    gb_java_find_names(source, &names);
    return std::string(names.file) + " " + names.main_class;
}

TEST(JavaSource, FindsThePublicClassAndTheMainClass) {
    EXPECT_EQ(java_names("public final class A { public static void main(String[] a) {} }"), "A A");
    EXPECT_EQ(java_names("class Io {} class B { static public void main(String... a) {} }"),
              "Main B");
    EXPECT_EQ(java_names("package x.y; public class C { static class D { void main() {} } }"),
              "C x.y.C$D");
    EXPECT_EQ(java_names("class E { void main() {} } public class F { void main() {} }"), "F F");
    EXPECT_EQ(
        java_names("// public class G {\n/* class H { void main */ @A({\"}\"}) public class I "
                   "{ char c = '}', q = '\\''; Object o = I.class; { } void main() {} }"),
        "I I");
    EXPECT_EQ(java_names("} { \"never closed"), "Main Main");
}

TEST(Stress, EverySampleKeepsItsStatement) {
    gb_grid grid{};
    gb_error error;
    for (size_t i = 0; i < gb_builtin_count; i++)
        for (const gb_statement *statement = gb_builtins[i]->statements; statement->name;
             statement++) {
            gb_sampler sampler = {gb_builtins[i], statement, {7}, 0, 0};
            uint32_t most_rows = 0;
            for (int turn = 0; turn < 1000; turn++) {
                ASSERT_TRUE(gb_next_sample(&sampler, &grid, &error)) << error.message;
                ASSERT_TRUE(gb_statement_allows(statement, &grid));
                ASSERT_TRUE(turn > 0 || grid.cells.rows == statement->min_side);
                most_rows = std::max(most_rows, grid.cells.rows);
            }
            EXPECT_EQ(most_rows, statement->max_side);
        }
    gb_plane_free(&grid.cells);
}

gb_probe_result fails_on_three_cells_and_a_late_second(void *context) {
    const gb_grid *grid = static_cast<const gb_grid *>(context);
    return gb_plane_count(&grid->cells) >= 3 && grid->parameter >= 1000 && grid->parameter % 4 == 1
               ? GB_PROBE_FAILS
               : GB_PROBE_PASSES;
}

TEST(Stress, ShrinkingReachesTheSmallestFailure) {
    gb_error error;
    const gb_statement *statement = nullptr;
    const gb_builtin *problem = gb_builtin_find("bomberman-large", &statement, &error);
    ASSERT_NE(problem, nullptr);
    gb_grid grid = {&problem->format, {}, 999999997}, candidate{};
    ASSERT_TRUE(gb_plane_resize(&grid.cells, 130, 200, &error));
    gb_plane_fill(&grid.cells, true);
    const gb_shrinker shrinker = {statement, &candidate, fails_on_three_cells_and_a_late_second,
                                  &candidate};
    EXPECT_TRUE(gb_shrink(&shrinker, &grid, &error));
    EXPECT_LE(grid.cells.rows * grid.cells.cols, 4U);
    EXPECT_EQ(gb_plane_count(&grid.cells), 3U);
    EXPECT_EQ(grid.parameter, 1001U);
    gb_plane_free(&grid.cells);
    gb_plane_free(&candidate.cells);
}

} // namespace
