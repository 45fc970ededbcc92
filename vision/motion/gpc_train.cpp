#include "motion/collider.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>

namespace cloom::composite {
namespace {

using PatchBlocks = std::array<float, collider_blocks>;

/// A patch, the one that it moves to, and a near miss of that.
struct Triplet {
    PatchBlocks own, match, miss;
};

std::optional<PatchBlocks> patch_at(const ConstView& means, double x, double y) {
    const bool is_inside = x >= collider_before && y >= collider_before &&
                           x + collider_after < static_cast<double>(means.shape.width) &&
                           y + collider_after < static_cast<double>(means.shape.height);
    if (!is_inside) return std::nullopt;
    PatchBlocks blocks;
    for (int i = 0; i < collider_blocks; ++i)
        blocks[i] = row_of<float>(
            means,
            static_cast<int>(y) - collider_before +
                i / 4 * collider_block)[static_cast<int>(x) - collider_before + i % 4 * collider_block];
    return blocks;
}

/// The inputs are the means of both pictures, and the flow.
std::vector<Triplet> drawn_triplets(std::span<const ConstView> inputs, std::int64_t tries, unsigned seed) {
    std::mt19937 random(seed);
    std::vector<Triplet> triplets;
    for (std::int64_t i = 0; i < tries; ++i) {
        const auto x = static_cast<int>(random() % inputs[0].shape.width),
                   y = static_cast<int>(random() % inputs[0].shape.height);
        const float* motion = row_of<float>(inputs[2], y) + std::ptrdiff_t{2} * x;
        const double u = std::round(static_cast<float>(x) + motion[0]),
                     v = std::round(static_cast<float>(y) + motion[1]);
        const int dx = static_cast<int>(random() % 7) - 3, dy = static_cast<int>(random() % 7) - 3;
        const auto own = patch_at(inputs[0], x, y), match = patch_at(inputs[1], u, v),
                   miss = patch_at(inputs[1], u + dx, v + dy);
        if (own && match && miss && (dx != 0 || dy != 0)) triplets.push_back({*own, *match, *miss});
    }
    return triplets;
}

class ForestTrainer {
public:
    ForestTrainer(int trees, int depth, unsigned seed)
        : trees_(trees),
          nodes_((1 << depth) - 1),
          random_(seed),
          forest_(std::size_t{collider_columns} * trees * nodes_) {}

    std::vector<float> trained_on(std::vector<Triplet> triplets) {
        if (triplets.size() < least_triplets)
            refuse("the flow leads only {} of the patches that were drawn into the next picture",
                   triplets.size());
        for (int tree = 0; tree < trees_; ++tree) grow(tree, 0, triplets);
        return std::move(forest_);
    }

private:
    static constexpr std::size_t least_triplets = 4;

    struct Split {
        PatchBlocks weights{};
        float threshold = 0;

        float height_of(const PatchBlocks& patch) const {
            return std::inner_product(weights.begin(), weights.end(), patch.begin(), 0.0F);
        }
        bool is_over(const PatchBlocks& patch) const { return height_of(patch) > threshold; }
    };

    /// A few differences of blocks, so that a change of brightness does nothing.
    Split random_split(std::span<const Triplet> triplets) {
        Split split;
        for (int i = 0; i < 4; ++i) {
            split.weights[random_() % collider_blocks] += 1;
            split.weights[random_() % collider_blocks] -= 1;
        }
        std::vector<float> heights(triplets.size());
        std::ranges::transform(triplets, heights.begin(),
                               [&](const Triplet& each) { return split.height_of(each.own); });
        const auto middle = heights.begin() + std::ssize(heights) / 2;
        std::ranges::nth_element(heights, middle);
        // Sums of means are whole 25ths, and the threshold lies between two of those.
        split.threshold = *middle - 0.02F;
        return split;
    }

    /// A good split halves the patches, keeps each with its match, and parts it from its near miss.
    void grow(int tree, int node, std::span<Triplet> triplets) {
        constexpr int candidates = 24;
        constexpr std::size_t most_judged = 2000;
        if (node >= nodes_ || triplets.size() < least_triplets) return;
        const auto judged = triplets.first(std::min(triplets.size(), most_judged));
        Split best;
        int highest = INT32_MIN;
        for (int i = 0; i < candidates; ++i) {
            const Split split = random_split(judged);
            int score = 0;
            for (const auto& [own, match, miss] : judged) {
                const bool side = split.is_over(own);
                score += split.is_over(match) != side ? -2 : split.is_over(miss) != side ? 1 : 0;
            }
            if (score > highest && split.weights != PatchBlocks{}) best = split, highest = score;
        }
        const auto row = forest_.begin() + std::ptrdiff_t{collider_columns} * (node * trees_ + tree);
        *std::ranges::copy(best.weights, row).out = best.threshold;
        const auto over = std::ranges::stable_partition(
            triplets, [&](const Triplet& each) { return !best.is_over(each.own); });
        grow(tree, 2 * node + 1, {triplets.begin(), over.begin()});
        grow(tree, 2 * node + 2, over);
        // The next tree judges other patches.
        if (node == 0)
            std::ranges::for_each(
                triplets, [&](Triplet& each) { std::swap(each, triplets[random_() % triplets.size()]); });
    }

    int trees_, nodes_;
    std::mt19937 random_;
    std::vector<float> forest_;
};

}  // namespace

/// Trains a forest for gpc_match on two pictures whose true flow is known. A batch of such pairs gives one
/// forest. It is an array of f32, which can be saved as .npy.
/// @opencv GPCForest::train
/// @types T = u8
/// @channels 1
/// @input next  The next picture.
/// @input flow type=f32  How far each pixel moves. Where that is unknown, it is NaN or leads outside.
/// @param trees default=5 range=1..16  More trees give fewer matches, which are more often right.
/// @param depth default=8 range=1..16  The same holds for deeper ones.
/// @param seed default=0 range=0..  The same seed gives the same forest.
OP Image gpc_train(const Image& src, const Image& next, const Image& flow, int trees, int depth, int seed) {
    constexpr std::int64_t most_triplets = 50000;
    const Size size = size_of_picture("src", src);
    check_alike(src, "next", next);
    const std::int64_t batch = src.shape().batch;
    if (const Shape wanted{size.width, size.height, 2, batch}; flow.shape() != wanted)
        refuse_argument("flow", "flow must be {}, but is {}", describe(wanted), describe(flow.shape()));
    const std::int64_t tries =
        std::min(divide_up(most_triplets, batch), std::int64_t{size.width} * size.height);
    const auto draw = [=](std::span<const ConstView> inputs) {
        return HostResults{bytes_of(drawn_triplets(inputs, tries, seed))};
    };
    const Image triplets =
        joined(host_step("draw_patches", {block_means(src), block_means(next), flow},
                         {list_format(Type::f32, sizeof(Triplet) / sizeof(float), batch)}, draw)
                   .front());
    const auto train = [=](std::span<const ConstView> inputs) {
        return HostResults{
            bytes_of(ForestTrainer(trees, depth, seed).trained_on(rows_in<Triplet>(inputs[0])))};
    };
    return host_step("grow_trees", {triplets},
                     {{Type::f32, {std::int64_t{collider_columns} * trees, (1 << depth) - 1}}}, train)
        .front();
}

}  // namespace cloom::composite
