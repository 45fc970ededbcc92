#include "backend/opencl/programs/build_log.hpp"

#include <gtest/gtest.h>

namespace cloom::runtime {
namespace {

std::string placed(std::string_view log) {
    return placed_errors(log, "first\nsecond\n", [](std::size_t offset, std::string_view message) {
        return std::to_string(offset) + " " + std::string(message);
    });
}

TEST(BuildLog, EachDriversWordingGivesThePlace) {
    EXPECT_EQ(placed("<kernel>:2:3: error: no 'x'\n  x;\n  ^"), "8 no 'x'");
    EXPECT_EQ(placed("error: /tmp/a.cl:2:3 <Spelling=/tmp/a.cl:1:1>: no 'x'"), "8 no 'x'");
    EXPECT_EQ(placed("C:\\Temp\\1.cl:2:3: fatal error: no 'x'"), "8 no 'x'");
    EXPECT_EQ(placed("\"/tmp/OCL1.cl\", line 2: error: no 'x'"), "6 no 'x'");
}

TEST(BuildLog, WarningsNotesAndRepeatsAreLeftOut) {
    EXPECT_EQ(
        placed("a:1:1: warning: w\nwarning: a:1:1: w\na:1:2: error: e\na:1:1: note: n\na:1:2: error: e"),
        "1 e");
    EXPECT_EQ(placed("Cannot find symbol f"), "");
}

}  // namespace
}  // namespace cloom::runtime
