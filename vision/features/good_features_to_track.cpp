#include "internal/marks.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace cloom::composite {
namespace {

/// Takes points one by one, and turns down any that is too near one that it has.
class Spacing {
public:
    Spacing(Size size, double distance)
        : distance_(distance),
          side_(static_cast<int>(std::clamp(std::ceil(distance), 8.0, 65536.0))),
          columns_(size.width / side_ + 3),
          last_(static_cast<std::size_t>(columns_) * (size.height / side_ + 3), -1) {}

    bool take(int x, int y) {
        const int cell = (y / side_ + 1) * columns_ + x / side_ + 1;
        for (int near = 0; near < 9; ++near) {
            for (int i = last_[cell + (near / 3 - 1) * columns_ + near % 3 - 1]; i >= 0;
                 i = taken_[i].before) {
                const double dx = x - taken_[i].x, dy = y - taken_[i].y;
                if (dx * dx + dy * dy < distance_ * distance_) return false;
            }
        }
        taken_.push_back({x, y, last_[cell]});
        last_[cell] = static_cast<int>(taken_.size()) - 1;
        return true;
    }

private:
    /// The points of a cell form a chain.
    struct Point {
        int x, y, before;
    };

    double distance_;
    int side_, columns_;
    std::vector<int> last_;
    std::vector<Point> taken_;
};

/// A key is a corner's measure, then its y and x. Only as many are sorted as are needed.
std::vector<float> best_spaced(std::vector<std::int64_t> keys, std::size_t most, Spacing spacing) {
    std::vector<float> rows;
    for (auto next = keys.begin(), sorted = next; next != keys.end() && rows.size() / 3 < most; ++next) {
        if (next == sorted) {
            sorted += std::min<std::ptrdiff_t>(keys.end() - next,
                                               std::max<std::ptrdiff_t>(2048, next - keys.begin()));
            std::nth_element(next, sorted, keys.end(), std::greater());
            std::sort(next, sorted, std::greater());
        }
        const auto x = static_cast<int>(*next & 0xffff), y = static_cast<int>(*next >> 16 & 0xffff);
        if (spacing.take(x, y))
            rows.insert(rows.end(), {static_cast<float>(x), static_cast<float>(y),
                                     std::bit_cast<float>(static_cast<int>(*next >> 32))});
    }
    return rows;
}

/// A key for each local maximum of the measure that is good enough.
Image keys_of_maxima(const Image& measure, Size size, double quality, const std::optional<Image>& mask) {
    // Each work-item finds the best measure in a block, and they spread their atomic operations over so many
    // words.
    const Size block = limits_for(measure).is_cpu ? Size(1024, 4) : Size(1, 32);
    constexpr int bests = 32;
    WholeKernel node(measure,
                     {core_source("scan.cl"), kernel_source("marks.cl"), kernel_source("good_features.cl")},
                     fmt::format("COLUMNS={} ROWS={} BESTS={}", block.width, block.height, bests));
    const Array best = node.zeros(Type::i32, {bests, 1}), peaks = node.blank(Type::u8, size);
    node.launch("find_best",
                {divide_up(size.width, block.width), divide_up(size.height, block.height),
                 block.width * block.height},
                measure, size, mask.value_or(measure), mask ? 1 : 0, best);
    node.launch("join_best", work_groups(1, 1, 1), best);
    node.launch("mark_maxima", {size, 9}, measure, size, best, quality, mask.value_or(measure), mask ? 1 : 0,
                peaks);
    const Array places = Marks(node, peaks, size).list(1.0 / 32, is_on_a_cpu(measure));
    const Array keys = node.list(Type::i64, 1, places.rows());
    node.launch("key_maxima", {places.rows(), 1}, places, measure, keys);
    return node.finish(keys);
}

}  // namespace

/// The strongest corners, strongest first: rows of x, y and measure, in f32.
/// @opencv goodFeaturesToTrack
/// @bound always share=0.01 tie=1e-5  That is of the corners. Two may change places if their measures differ by that share of the best.
/// @columns return x y strength
/// @types T = u8 f16 f32
/// @channels 1
/// @param max_corners range=0..  How many to give at most; 0 gives all.
/// @param quality_level range=0..1  A corner must measure more than this share of the best.
/// @param min_distance range=0..  A corner is dropped if a stronger one is nearer.
/// @input mask default=auto type=u8  Only the pixels where this is not 0 count.
/// @param block_size default=3 range=1..255  The side of the neighbourhood.
/// @param use_harris_detector default=false  Measures as corner_harris does, not as corner_min_eigen_val.
/// @param k default=0.04  Harris's constant.
OP Image good_features_to_track(const Image& src, int max_corners, double quality_level, double min_distance,
                                const std::optional<Image>& mask, int block_size, bool use_harris_detector,
                                double k) {
    const Size size = size_of_picture("src", src);
    if (mask) check_alike(src, "mask", *mask);
    const Image measure = use_harris_detector ? cloom::corner_harris(src, block_size, 3, k)
                                              : cloom::corner_min_eigen_val(src, block_size);
    const std::size_t most = max_corners > 0 ? static_cast<std::size_t>(max_corners) : SIZE_MAX;
    const auto space_out = [=](std::span<const ConstView> inputs) {
        return HostResults{
            bytes_of(best_spaced(rows_in<std::int64_t>(inputs[0]), most, {size, min_distance}))};
    };
    return joined(host_step("space_out", {keys_of_maxima(measure, size, quality_level, mask)},
                            {list_format(Type::f32, 3, src.shape().batch)}, space_out))
        .front();
}

}  // namespace cloom::composite
