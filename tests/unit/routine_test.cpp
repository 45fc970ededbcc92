// Libraries of operators, and the whole kernels that they add.
#include "detail/library.hpp"
#include "detail/routines.hpp"

#include <cloom/cloom.hpp>
#include <cloom/vision.hpp>

#include <gtest/gtest.h>

#include <set>

namespace cloom::test {
namespace {

bool is_refused(const std::function<void()>& call, std::string_view words) {
    try {
        call();
    } catch (const UsageError& error) {
        return std::string_view(error.what()).find(words) != std::string_view::npos;
    }
    return false;
}

constexpr std::string_view shifting = R"(
    KERNEL void shift(IN(int, from), int read, int written, OUT(int, to)) {
        PLACE(4, 1);
        AT(to, x + written, 0) = AT(from, x + read, 0);
    })";

constexpr std::string_view shifted_source = R"(
/// Copies four numbers.
/// @param read
/// @param written
OP Image shifted(const Image& src, int read, int written) {})";

std::vector<Image> shifted(const graph::Call& call, std::span<const Value* const> values) {
    const auto& src = std::get<Image>(*values[0]);
    detail::WholeKernel node(src, {shifting});
    const detail::Array result = node.zeros(Type::i32, {5, 1});
    node.launch("shift", {4, 1}, src, static_cast<int>(call.operands[1].value.x),
                static_cast<int>(call.operands[2].value.x), result);
    return {node.finish(result)};
}

constexpr std::string_view twice_source = "/// Doubles.\nOP T twice(T v) { return narrow(2 * v); }";
constexpr std::string_view thrice_source = "/// Triples.\nOP T thrice(T v) { return narrow(3 * v); }";

}  // namespace

TEST(Routines, CheckModeFindsAReadOrAWriteOutsideAnArray) {
    static constexpr std::array library{
        detail::Builtin{"shifted", "test/rows/shifted.cpp", shifted_source, shifted}};
    detail::add_library(library);
    const Image numbers(std::vector{1, 2, 3, 4, 5});
    const auto check = [&](int read, int written) {
        const Image result = Operator::builtin("shifted")(numbers, read, written);
        evaluate({result}, {.check = true});
        return result.to_vector<int>();
    };
    EXPECT_EQ(check(1, 0), (std::vector{2, 3, 4, 5, 0}));
    EXPECT_TRUE(is_refused([&] { check(2, 0); }, "shift reaches the element (5, 0) of its argument 1"));
    EXPECT_TRUE(is_refused([&] { check(0, -1); }, "(-1, 0) of its argument 4"));
}

TEST(Routines, CheckModeReachesIntoEveryVisionOperator) {
    add_vision_operators();
    const std::vector<std::uint8_t> pixels(std::size_t{100} * 100);
    const Image picture({pixels.data(), Type::u8, {100, 100}});
    const Pipeline::Results results = Pipeline(R"(
        a = fast; b = good_features_to_track(9, 0.1, 5); c, d = orb; e = d | match_descriptors(d)
        f = hough_lines(1, 1, 1); g = hough_lines_p(1, 1, 1); h, i, j = connected_components
        k, l, m = optical_flow_pyr_lk(in, a); n = optical_flow_farneback(in); o, p = mog2; q = stereo_bm(in, 16)
        r = nl_means; s = draw_points(a); t = draw_lines(f); u = draw_matches(c, in, c, e))")
                                          .apply({{"in", picture}});
    std::vector<Image> images;
    for (const auto& named : results.named) images.push_back(named.second);
    std::set<std::string> checked;
    for (const KernelReport& kernel : explain(images, {.check = true})) {
        if (kernel.source.find("#define CHECKED 1\n") != std::string::npos)
            checked.insert(kernel.steps.front());
    }
    // The two that are left, color_flow and color_disparity, are scalar operators.
    EXPECT_EQ(checked.size(), 15);
}

TEST(Libraries, AnyNumberCanJoin) {
    static constexpr std::array first{detail::Builtin{"twice", "first/sums/twice.cl", twice_source, nullptr}};
    static constexpr std::array second{
        detail::Builtin{"thrice", "second/sums/thrice.cl", thrice_source, nullptr}};
    static constexpr std::array clashing{
        detail::Builtin{"twice", "third/sums/twice.cl", twice_source, nullptr}};
    add_vision_operators();
    for (const auto* library : {&first, &second, &first}) detail::add_library(*library);
    EXPECT_EQ(Pipeline("twice | thrice")(Image(std::vector{1, 2})).to_vector<int>(), (std::vector{6, 12}));
    EXPECT_EQ(Operator::builtin("fast").info().subject, "features");
    EXPECT_TRUE(is_refused([&] { detail::add_library(clashing); }, "two libraries"));
}

}  // namespace cloom::test
