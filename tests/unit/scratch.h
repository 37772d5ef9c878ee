/* A fixture that gives each test a directory of its own. */
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

class Scratch : public testing::Test {
  protected:
    void SetUp() override {
        directory = testing::TempDir() + "gridbatch-test-XXXXXX";
        ASSERT_NE(mkdtemp(directory.data()), nullptr);
    }

    void TearDown() override {
        std::filesystem::remove_all(directory);
    }

    std::string path(const std::string &name) const {
        return directory + "/" + name;
    }

    void write(const std::string &name, const std::string &content) const {
        std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
        std::ofstream(path(name), std::ios::binary) << content;
    }

    std::string read(const std::string &name) const {
        std::ostringstream content;
        content << std::ifstream(path(name), std::ios::binary).rdbuf();
        return content.str();
    }

    bool exists(const std::string &name) const {
        return std::filesystem::exists(path(name));
    }

  private:
    std::string directory;
};
