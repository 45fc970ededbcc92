#include "tensors/target.hpp"

#include "base/fail.hpp"
#include "base/shape.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cloom::nn {
namespace {

/// A CPU's work-item takes runs of up to so many samples of a row, and a GPU's takes one sample.
constexpr int longest_run = 512;

std::int64_t runs_in(Size size) {
    return std::int64_t{size.height} * divide_up(size.width, Target::is_cpu() ? longest_run : 1);
}

int runs_for_each(Size size, double taps) {
    // Enough to hide the cost of starting a work-item.
    constexpr double reads_for_each = 16384;
    return Target::is_cpu()
               ? static_cast<int>(std::max(reads_for_each / taps / std::min(size.width, longest_run), 1.0))
               : 1;
}

}  // namespace

thread_local const Target* Target::current = nullptr;

Target::Target(const Image& like, Precision precision)
    : device_(like.device()),
      limits_(detail::limits_for(like)),
      precision_(precision),
      outer_(std::exchange(current, this)) {}

Target::~Target() {
    current = outer_;
}

Type Target::stored(Type type) {
    if (type == Type::i64 && !current->limits_.has_i64) return Type::i32;
    return type == Type::f32 && current->precision_ == Precision::f16 ? Type::f16 : type;
}

std::string_view register_name(Type type) {
    constexpr std::array names{"uchar", "char",  "ushort", "short",  "uint", "int",
                               "float", "float", "long",   "double", "uchar"};
    return names.at(static_cast<std::size_t>(type));
}

Runs::Runs(Size size, double taps)
    : each(runs_for_each(size, taps)),
      grid(Target::is_cpu() ? detail::work_groups(divide_up<std::int64_t>(runs_in(size), each), 1, 1)
                            : detail::Grid(runs_in(size), 1, taps)) {}

detail::WholeKernel kernels_on(const Image& like, std::string_view file, std::string_view defines,
                               std::string_view entry) {
    if (like.type() == Type::f64 && !detail::limits_for(like).has_f64)
        refuse("this needs f64 arithmetic, but {} lacks cl_khr_fp64", like.device().info().name);
    detail::WholeKernel node(
        like, {detail::core_source("patches.cl"), kernel_source("runs.cl"), kernel_source(file)}, defines);
    node.define(fmt::format("RUN={} Entry={}", Target::is_cpu() ? longest_run : 1,
                            entry.empty() ? register_name(like.type()) : entry));
    return node;
}

Size size_of_rows(const Image& rows) {
    return {static_cast<int>(rows.shape().width), static_cast<int>(rows.shape().height)};
}

}  // namespace cloom::nn
