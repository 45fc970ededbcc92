#include "fourier/internal/passes.hpp"

#include "api/operators/tables.hpp"
#include "base/fail.hpp"
#include "base/shape.hpp"
#include "detail/routines.hpp"

#include <bit>

namespace cloom::composite {
namespace {

/// Points change places within runs of at most so many bytes.
constexpr std::size_t swizzled_bytes = 256;

bool is_real(LineForm form) {
    return form == LineForm::real || form == LineForm::shuffled;
}

/// How the lines of a tile lie in its workspace: side by side in lanes, or 2^shift of them interleaved.
struct LineTiling {
    int lanes = 1;
    int shift = 0;
    int group_size = 1;

    int lines() const { return lanes << shift; }
};

LineTiling tiling_on_a_cpu(std::int64_t lines, std::size_t line_bytes, Type type) {
    // With fewer lines than this, or with longer ones, the empty lanes and the traffic cost more than vectors
    // save.
    constexpr std::int64_t fewest_lines = 3;
    constexpr std::size_t longest_line_bytes = 1U << 20U;
    constexpr std::size_t cache_line = 64;
    const bool suits_lanes = lines >= fewest_lines && line_bytes <= longest_line_bytes;
    return {.lanes = suits_lanes ? static_cast<int>(cache_line / size_of(type)) : 1};
}

LineTiling tiling_on_a_gpu(std::int64_t lines, int points, std::size_t line_bytes, Along along,
                           const DeviceLimits& limits) {
    // Columns come 16 at a time for the sake of wide loads, and short rows together so that a group has work.
    constexpr int columns_at_once = 16, least_points = 1024, points_per_item = 8, largest_group = 256;
    const int wanted = std::max(along == Along::columns ? columns_at_once : 1, least_points / points);
    LineTiling tiling;
    const auto fits = [&](int count) {
        return line_bytes * static_cast<std::size_t>(count) < limits.local_memory_bytes - 1024;
    };
    while (2 * tiling.lines() <= wanted && tiling.lines() < lines && fits(2 * tiling.lines())) ++tiling.shift;
    tiling.group_size =
        std::clamp(round_up(points * tiling.lines() / points_per_item, 32), 32, largest_group);
    return tiling;
}

/// The stages follow the hardware and not the schedule, which must change no bit.
FftPlan plan_for(const FftPass& pass, bool correlates, bool is_cpu) {
    FftPlan plan(pass.length, is_real(pass.from) || is_real(pass.to), !is_cpu);
    if (pass.from == LineForm::cosines || pass.to == LineForm::cosines) plan.add_cosines(pass.is_inverse);
    if (pass.is_scrambled || correlates) plan.keep_order();
    // Half a spectrum has each frequency once, where the whole has it twice.
    plan.set_scales(pass.scale * (is_real(pass.to) ? 2 : 1), pass.is_inverse,
                    pass.is_inverse || correlates || pass.to == LineForm::cosines);
    return plan;
}

Image factors_on(const Device& device, const FftPlan& plan, Type type) {
    List parts;
    for (const FftPlan::Factor& factor : plan.factors())
        parts.numbers.insert(parts.numbers.end(), {factor.real(), factor.imag()});
    return exec::table_on(device, parts, type);
}

/// With a `response`, each line goes in blocks that start `step` apart.
Image launch_transform(const Image& src, const FftPass& pass, const Image* response, int step) {
    const bool is_along_rows = pass.along == Along::rows;
    const Size size = transform_size("src", src);
    const int lines = pass.lines > 0 ? pass.lines : is_along_rows ? size.height : size.width;
    const Type type = src.type();
    const DeviceLimits limits = detail::limits_for(src);
    const FftPlan plan = plan_for(pass, response != nullptr, detail::is_on_a_cpu(src));
    const std::size_t line_bytes = (static_cast<std::size_t>(plan.padded()) + 1) * 2 * size_of(type);
    const LineTiling tiling = limits.is_cpu
                                  ? tiling_on_a_cpu(lines, line_bytes, type)
                                  : tiling_on_a_gpu(lines, plan.padded(), line_bytes, pass.along, limits);
    // A kernel's transform is built as the correlation that takes it, which saves a program.
    const bool may_correlate = response != nullptr || pass.is_scrambled;
    const SpectrumLayout stored = pass.is_inverse ? SpectrumLayout::plain : pass.layout;
    const auto source = core::kernel_source;
    detail::WholeKernel node(
        src,
        {source("lanes.cl"), source("butterflies.cl"), source("tile.cl"), source("spectrum_layouts.cl"),
         source(tiling.lanes > 1 ? "move_vectors.cl" : "move_pixels.cl"), source("transform.cl")},
        fmt::format("Scalar={} LANES={} IS_SERIAL={:d} ALONG_ROWS={:d} IN_FORM={} OUT_FORM={} IN_LAYOUT={} "
                    "OUT_LAYOUT={} "
                    "USES_CHIRP={:d} RADICES={} SWIZZLES={:d} MAY_CORRELATE={:d}",
                    type == Type::f64 ? "double" : "float", tiling.lanes, limits.is_cpu, is_along_rows,
                    static_cast<int>(pass.from), static_cast<int>(pass.to),
                    static_cast<int>(pass.is_inverse ? pass.layout : SpectrumLayout::plain),
                    static_cast<int>(stored), plan.uses_chirp(), plan.radices(),
                    !limits.is_cpu && plan.padded() % 64 == 0, may_correlate));
    node.loads_once();
    if (is_along_rows) node.allow_bands({});
    if (may_correlate) node.allow_bands({step, pass.length});
    Shape shape = src.shape();
    shape.width = stored != SpectrumLayout::plain ? pass.real_width : is_along_rows ? pass.kept : lines;
    shape.height = is_along_rows ? lines : pass.kept;
    shape.channels = pass.to == LineForm::complex && stored != SpectrumLayout::packed ? 2 : 1;
    // As (n, 2), the spectrum of one line would be read back from a file as an image of one channel.
    if (shape.channels == 2) shape.kept_axes |= Shape::row_axis | Shape::column_axis;
    const int blocks = divide_up(pass.kept, step);
    const detail::Workspace workspace =
        node.workspace(std::int64_t{blocks} * divide_up(lines, tiling.lines()), tiling.group_size,
                       round_up(line_bytes * static_cast<std::size_t>(tiling.lines()), swizzled_bytes),
                       4.0 * std::bit_width(static_cast<unsigned>(plan.padded())) * plan.padded() *
                           (1 << tiling.shift) / tiling.group_size);
    const detail::Array from = node.fused_input("src", src), result = node.fused_result("dst", {type, shape});
    const Image factors = factors_on(src.device(), plan, type);
    node.launch("transform", workspace.grid, from, result, workspace.memory,
                Image(plan.integers(), src.device()), factors, response != nullptr ? *response : factors,
                Size(lines, pass.length), Size(is_along_rows ? size.width : size.height, pass.kept),
                tiling.shift, blocks, step, pass.real_width, response != nullptr ? 1 : 0);
    return node.finish(result);
}

}  // namespace

Size transform_size(const char* name, const Image& image) {
    const Shape& shape = image.shape();
    if (shape.is_plain_tensor() || std::max(shape.width, shape.height) > longest_transform)
        refuse_argument(name, "{} must be an image of up to 2^24 pixels a side, but is {}", name,
                        describe(shape));
    return {static_cast<int>(shape.width), static_cast<int>(shape.height)};
}

Images channels_to_transform(const Image& src) {
    const int count = src.shape().channels;
    if (count == 1 || count > 4) return cloom::split(src);
    Images channels;
    for (int c = 0; c < count; ++c) channels.push_back(primitive::pick_channel(src, c));
    return channels;
}

Image transform_lines(const Image& src, const FftPass& pass) {
    return launch_transform(src, pass, nullptr, pass.kept);
}

Image correlate_columns(const Image& src, const Image& response, int kernel_rows) {
    const auto length = static_cast<int>(response.shape().height);
    const FftPass pass{Along::columns, LineForm::complex, LineForm::complex, length,
                       static_cast<int>(src.shape().height) - kernel_rows + 1};
    return launch_transform(src, pass, &response, length - kernel_rows + 1);
}

}  // namespace cloom::composite
