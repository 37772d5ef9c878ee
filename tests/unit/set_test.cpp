extern "C" {
#include "base/directory.h"
#include "base/split.h"
#include "base/text.h"
#include "set/files/layout.h"
#include "set/set.h"
}

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <memory>
#include <random>
#include <string>
#include <unistd.h>
#include <vector>

namespace {

/* Every string of up to `length` of these characters. */
std::vector<std::string> all_strings(const std::string &characters, size_t length) {
    std::vector<std::string> strings{""};
    for (size_t i = 0; strings[i].size() < length; i++)
        for (char c : characters)
            strings.push_back(strings[i] + c);
    return strings;
}

/* Shards agree only if sorting has one possible result. */
TEST(NaturalOrder, IsTotal) {
    auto names = all_strings("01-/a", 5);
    std::sort(names.begin(), names.end(), [](const std::string &a, const std::string &b) {
        return gb_natural_order(a.c_str(), b.c_str()) < 0;
    });
    for (size_t i = 0; i < names.size(); i++)
        for (size_t j = i + 1; j < names.size(); j += 1 + (j - i) / 16)
            if (gb_natural_order(names[i].c_str(), names[j].c_str()) >= 0 ||
                gb_natural_order(names[j].c_str(), names[i].c_str()) <= 0)
                FAIL() << names[i] << " against " << names[j];
}

TEST(SplitSort, IsAPlainSortOnAnyNumberOfThreads) {
    std::mt19937 random(1);
    using Item = std::pair<int, int>;
    for (unsigned threads : {1, 2, 3, 5, 8, 100})
        for (unsigned kinds : {2, 1000000}) {
            std::vector<Item> items(size_t{2048} * std::min(threads, 9U) + random() % 100);
            for (Item &item : items)
                item = {random() % kinds, random() % 3};
            std::vector<Item> sorted = items;
            std::sort(sorted.begin(), sorted.end());
            gb_split_sort(items.data(), items.size(), sizeof(Item), threads,
                          [](const void *a, const void *b) {
                              const Item &left = *static_cast<const Item *>(a),
                                         &right = *static_cast<const Item *>(b);
                              return left < right ? -1 : int{right < left};
                          });
            EXPECT_EQ(items, sorted) << threads;
        }
}

TEST(PairRule, FindsAFilesPartner) {
    const struct {
        const char *rule, *path;
        gb_mark mark;
        const char *partner;
    } table[] = {{"*.dat:*.res", "a/1.dat", GB_MARK_INPUT, "a/1.res"},
                 {"*.dat:*.res", "1.res.gz", GB_MARK_EXPECTED, "1.dat"},
                 {"*.dat:*.res", "a/.dat", GB_MARK_NONE, ""},
                 {"*.dat:*.res", "1.dat/x", GB_MARK_NONE, ""},
                 {"I.*:O.*", "x/I.7", GB_MARK_INPUT, "x/O.7"},
                 {"I.*:O.*", "xI.7", GB_MARK_NONE, ""},
                 {"I.*:O.*", "I.x/7", GB_MARK_NONE, ""},
                 {"q/*:a/*.r", "p/q/1", GB_MARK_INPUT, "p/a/1.r"},
                 {"q/*:a/*.r", "pq/1", GB_MARK_NONE, ""},
                 {"q/*:a/*.r", "q/p/1", GB_MARK_NONE, ""},
                 {"*/q:*/a", "p/t1/a", GB_MARK_EXPECTED, "p/t1/q"},
                 {"*:*.res", "1.res", GB_MARK_EXPECTED, "1"},
                 {"*.q.t:*.t", "1.q.t", GB_MARK_INPUT, "1.t"}};
    gb_error error;
    for (const auto &row : table) {
        ASSERT_TRUE(gb_check_pair_rule(row.rule, &error)) << row.rule;
        gb_layout file = gb_layout_of(row.path);
        ASSERT_EQ(gb_pair_rule_mark(row.rule, &file), row.mark) << row.path;
        gb_buffer partner{};
        if (row.mark)
            gb_pair_rule_partner(row.rule, &file, row.mark, &partner);
        EXPECT_STREQ(partner.data ? partner.data : "", row.partner);
        gb_buffer_free(&partner);
    }
    for (const char *rule : {"", "*", "*:", "a:b", "*.a:*.a", "**:*", "*:*:*", "/*:a*", "*:../*"})
        EXPECT_FALSE(gb_check_pair_rule(rule, &error)) << rule;
}

bool leads_to(const std::string &expected_path, std::string name) {
    gb_layout file = gb_layout_of(expected_path.c_str());
    gb_buffer guess{};
    auto accept = [](void *wanted, const char *text, size_t size) {
        return *static_cast<std::string *>(wanted) == std::string(text, size);
    };
    gb_name_search search{&guess, accept, &name};
    bool found = false;
    for (gb_clue clue : {GB_CLUE_FOLDER, GB_CLUE_WORD, GB_CLUE_EXTENSION})
        found |= gb_layout_has_clue(&file, clue) && gb_layout_find_case(&file, clue, &search);
    gb_buffer_free(&guess);
    return found;
}

TEST(Layout, ANewExpectedFileIsFoundAgain) {
    for (std::string folder : {"", "a/", "in/", "Input/", "test_in/", "in/a/", "out/", "out/in/"})
        for (const char *stem : {"x", "01", "input", "INPUT_2", "x.in", "x_in", "x.in.1a", "x.in1",
                                 "x.in1a", "time_out", "sample_input", "0.5"})
            for (const char *ending : {"", ".txt", ".in", ".IN.gz", ".txt.gz"}) {
                std::string path = folder + stem + ending;
                gb_layout input = gb_layout_of(path.c_str());
                if (!gb_layout_may_be_input(&input))
                    continue;
                gb_buffer expected{};
                gb_layout_expected_path(&input, gb_layout_naming(&input, nullptr), &expected);
                EXPECT_NE(path, expected.data);
                EXPECT_NE(gb_layout_of(expected.data).mark, GB_MARK_INPUT) << path;
                EXPECT_TRUE(leads_to(expected.data, path.substr(0, input.name_end)))
                    << path << " and " << expected.data;
                gb_buffer_free(&expected);
            }
}

class Set : public testing::Test {
  protected:
    void SetUp() override {
        char *made = gb_make_scratch_directory(&error);
        ASSERT_NE(made, nullptr);
        root = made;
        free(made);
        for (const char *name : {"1.in", "1.ans", "1.out", "2.in", "2.sol", "2.ok", "notes.md"})
            std::ofstream(path(name)) << "1 1 1\n.\n";
    }
    void TearDown() override {
        gb_remove_tree(root.c_str());
    }
    std::string path(const char *name) const {
        return root + "/" + name;
    }
    auto open(gb_set_options options) {
        const char *paths[] = {root.c_str()};
        options.paths = {paths, 1};
        return std::unique_ptr<gb_set, void (*)(gb_set *)>(gb_set_open(&options, &error),
                                                           gb_set_close);
    }
    std::string root;
    gb_error error{};
};

TEST_F(Set, HoldsOtherShardsFilesUnderAnyPath) {
    gb_set_options options{};
    options.shard = {3, 3};
    auto set = open(options);
    ASSERT_TRUE(set) << error.message;
    EXPECT_EQ(set->count, 0U);
    ASSERT_EQ(symlink("1.in", path("alias").c_str()), 0);
    for (const char *name : {"1.in", "./1.ans", "2.sol", "2.ok", "alias"})
        EXPECT_TRUE(gb_set_holds_file(set.get(), path(name).c_str())) << name;
    for (const char *name : {"1.out", "notes.md", "absent"})
        EXPECT_FALSE(gb_set_holds_file(set.get(), path(name).c_str())) << name;
}

TEST_F(Set, IsTheSameOnAnyNumberOfThreads) {
    for (int i = 3; i < 6500; i++)
        ASSERT_EQ(link(path("1.in").c_str(),
                       path((std::to_string(i / 2) + (i % 2 ? "x.in" : "x.ans")).c_str()).c_str()),
                  0);
    std::vector<std::string> found[2];
    for (unsigned threads : {1, 3}) {
        gb_set_options options{};
        options.threads = threads;
        auto set = open(options);
        ASSERT_TRUE(set) << error.message;
        for (const gb_case *item = set->cases; item < set->cases + set->count; item++)
            found[threads > 1].push_back(item->name +
                                         std::to_string(item->weight + item->expected_bytes));
    }
    EXPECT_EQ(found[0].size(), 3251U);
    EXPECT_EQ(found[0], found[1]);
}

TEST_F(Set, StopsWhenCancelled) {
    gb_cancel cancel{1};
    gb_set_options options{};
    options.cancel = &cancel;
    EXPECT_FALSE(open(options));
    EXPECT_EQ(error.kind, GB_ERROR_CANCELLED);
}

} // namespace
