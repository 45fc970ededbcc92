#include "internal/pictures.hpp"

#include <algorithm>

namespace cloom::composite {

/// Sorts samples into k clusters, starting by k-means++. It gives each sample's cluster in i32, a row of f32
/// for each centre, and the sum of the samples' squared distances from their centres. Unlike OpenCV's, it
/// starts from a sample of the data; its compactness is at most 5% worse.
/// @opencv kmeans
/// @types T = u8 f32
/// @results labels centers compactness
/// @param k range=1..4096  How many clusters.
/// @param max_iter default=20 range=1..1000  The most turns.
/// @param epsilon default=0 range=0..  It stops once no centre moves farther than this.
/// @param attempts default=3 range=1..64  It keeps the best of so many starts.
/// @param seed default=0 range=0..  The same seed gives the same result on one device.
/// @param samples default=auto values=rows,pixels  What a sample is. Unless you say, it is a pixel if there are several channels, and else a row.
OP Images kmeans(const Image& src, int k, int max_iter, double epsilon, int attempts, int seed,
                 std::optional<SampleLayout> samples) {
    constexpr int trials = 3, deepest = 4096;
    const Shape& shape = src.shape();
    const bool are_pixels = samples ? *samples == SampleLayout::pixels : shape.channels > 1;
    const std::int64_t depth = shape.channels * (are_pixels ? 1 : shape.width);
    const std::int64_t count = shape.height * (are_pixels ? shape.width : 1);
    if (shape.is_plain_tensor() || depth > deepest || count > 1 << 28)
        refuse_argument("src", "there may be 2^28 samples of up to 4,096 numbers, but src is {}",
                        describe(shape));
    if (count < k) refuse_argument("k", "k is {}, but there are only {} samples", k, count);
    const Size grid{static_cast<int>(count / shape.height), static_cast<int>(shape.height)};
    const bool is_cpu = detail::limits_for(src).is_cpu;
    const int numbers = static_cast<int>(depth), part = k * (numbers + 2), group = is_cpu ? 1 : 128;
    const auto pool = static_cast<int>(std::min<std::int64_t>(count, 4096 + 16 * k));
    const auto chunks =
        static_cast<int>(std::clamp<std::int64_t>(count / std::max(4 * k, 64), 1, is_cpu ? 1024 : 16384));
    WholeKernel node(src, {core_source("scan.cl"), kernel_source("clusters.cl")},
                     fmt::format("DEPTH={} TRIALS={}", depth, trials));
    const Array data = node.input(cloom::convert(src, Type::f32)),
                centres = node.blank(Type::f32, {numbers, attempts * k});
    const Array partial = node.blank(Type::f32, {part, attempts * chunks}),
                costs = node.blank(Type::f32, {k, attempts});
    const Array moved = node.zeros(Type::i32, {max_iter, attempts});
    const LocalBytes parts{group * sizeof(float)};
    node.launch("seed_centres", work_groups(1, attempts, group), data, grid, k, pool, seed,
                node.blank(Type::f32, {pool, attempts}), node.zeros(Type::i32, {k * trials, attempts}),
                centres, parts);
    const std::int64_t taps = count / chunks * part;
    const detail::Grid each_chunk =
        is_cpu ? work_groups(chunks, attempts, 1, taps) : detail::Grid(chunks, attempts, taps);
    for (int turn = 0; turn < max_iter; ++turn) {
        node.launch("add_up_clusters", each_chunk, data, grid, centres, k, chunks, turn, moved, partial);
        node.launch("move_centres", work_groups(k, attempts, group), partial, k, chunks, turn, epsilon,
                    centres, costs, moved, parts);
    }
    const Array chosen = node.blank(Type::f32, {numbers, k}), labels = node.blank(Type::i32, grid),
                distances = node.blank(Type::f32, grid);
    node.launch("choose_attempt", {k, 1}, costs, centres, k, chosen,
                node.refusal("the samples must be finite, and their squares too"));
    node.launch("label_samples", {grid, part}, data, grid, chosen, k, labels, distances);
    const Images results = node.finish({labels, chosen, distances});
    return {results[0], results[1], cloom::sum(results[2])};
}

}  // namespace cloom::composite
