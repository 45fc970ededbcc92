#include "base/lru.hpp"
#include "detail/calls.hpp"
#include "detection/internal/boxes.hpp"
#include "detection/internal/cascade.hpp"
#include "internal/marks.hpp"
#include "internal/planes.hpp"

#include <mutex>

namespace cloom::composite {
namespace {

/// A cascade as cascade.cl reads it.
class CascadeTables {
public:
    explicit CascadeTables(const Cascade& cascade) : window(cascade.window), is_lbp(cascade.is_lbp) {
        for (const Cascade::Stage& stage : cascade.stages) {
            for (const Cascade::Tree& tree : stage.trees)
                nodes_per_tree_ = std::max(nodes_per_tree_, tree.size());
        }
        for (const Cascade::Stage& stage : cascade.stages) add(stage);
    }

    std::string defines() const {
        return fmt::format("IS_LBP={:d} HAS_TILTED={:d} NODES={}", is_lbp, has_tilted, nodes_per_tree_);
    }
    Image nodes(const Device& device) const {
        return Image({nodes_.data(), Type::u8, {std::ssize(nodes_) * std::int64_t{sizeof(Node)}}}, device);
    }
    Image stages(const Device& device) const {
        return Image({stages_.data(), Type::i32, {4, std::ssize(stages_)}}, device);
    }

    Size window;
    bool is_lbp, has_tilted = false;

private:
    struct Node {
        std::array<std::int16_t, 24> places;
        std::array<float, 3> weights;
        float threshold;
        std::array<std::int32_t, 2> votes;
        std::array<std::int16_t, 2> next;
        std::int32_t is_tilted;
    };

    void add(const Cascade::Stage& stage) {
        constexpr std::size_t most_nodes = 1U << 18U, most_in_a_tree = 1024;
        const std::size_t first = nodes_.size() / nodes_per_tree_, end = first + stage.trees.size();
        if (end * nodes_per_tree_ > most_nodes || nodes_per_tree_ > most_in_a_tree)
            fail("a cascade may have {} nodes, and a tree {}", most_nodes, most_in_a_tree);
        // The votes become whole numbers whose sum cannot overflow.
        double total = std::abs(stage.threshold) + 1;
        for (const Cascade::Tree& tree : stage.trees) {
            for (const Cascade::Node& node : tree)
                total += std::max(std::abs(node.votes[0]), std::abs(node.votes[1]));
        }
        const auto whole = [&](double vote) { return static_cast<int>(std::lrint(vote * 0x1p30 / total)); };
        // As in OpenCV, a sum that rounding has left just short still passes.
        stages_.push_back({static_cast<int>(first), static_cast<int>(end), whole(stage.threshold - 1e-5), 0});
        for (const Cascade::Tree& tree : stage.trees) {
            for (const Cascade::Node& node : tree) {
                nodes_.push_back(packed(node));
                nodes_.back().votes = {whole(node.votes[0]), whole(node.votes[1])};
                has_tilted = has_tilted || node.is_tilted;
            }
            nodes_.resize(nodes_.size() + nodes_per_tree_ - tree.size());
        }
        if (nodes_.empty()) fail("the cascade's first stage has no tree");
    }

    Node packed(const Cascade::Node& node) const {
        Node table{{},
                   {},
                   node.threshold,
                   {},
                   {static_cast<std::int16_t>(node.next[0]), static_cast<std::int16_t>(node.next[1])},
                   node.is_tilted ? 1 : 0};
        for (std::size_t i = 0; i < node.rectangles.size(); ++i) {
            const auto [x, y, w, h, weight] = node.rectangles[i];
            const std::array places = is_lbp ? std::array<int, 8>{x, y, w, h}
                                      : node.is_tilted
                                          ? std::array{x, y, x - h, y + h, x + w, y + w, x + w - h, y + w + h}
                                          : std::array{x, y, x + w, y, x, y + h, x + w, y + h};
            std::ranges::transform(places, table.places.begin() + std::ptrdiff_t(8 * i),
                                   [](int place) { return static_cast<std::int16_t>(place); });
            table.weights[i] = weight;
        }
        if (is_lbp) std::memcpy(&table.places[8], node.patterns.data(), sizeof node.patterns);
        return table;
    }

    std::size_t nodes_per_tree_ = 1;
    std::vector<Node> nodes_;
    /// The first tree, the end, and the threshold.
    std::vector<std::array<int, 4>> stages_;
};

struct CascadeSearch {
    double scale_factor;
    int min_neighbors;
    Size min_size, max_size;
};

std::vector<DetectorLevel> levels_to_search(Size whole, Size window, const CascadeSearch& search) {
    std::vector<DetectorLevel> levels;
    for (double scale = 1;; scale *= search.scale_factor) {
        const Size object = scaled(window, scale);
        if (object.width > std::min(whole.width, search.max_size.width) ||
            object.height > std::min(whole.height, search.max_size.height))
            return levels;
        // OpenCV keeps the scale in a float, and the sizes round by that.
        const auto shrunk = [&](int side) {
            return static_cast<int>(std::lrint(static_cast<float>(side) / static_cast<float>(scale)));
        };
        const Size size{shrunk(whole.width), shrunk(whole.height)};
        if (object.width >= search.min_size.width && object.height >= search.min_size.height &&
            size.width >= window.width && size.height >= window.height)
            levels.push_back({static_cast<float>(scale), size});
    }
}

/// Lays the levels out in an atlas. Each goes beside a larger one where there is room.
struct CascadeAtlas {
    CascadeAtlas(const std::vector<DetectorLevel>& levels, Size window)
        : size(round_up(levels.front().size.width, 16), 0) {
        std::vector<Size> shelf_ends;
        for (const DetectorLevel& level : levels) {
            const int width = round_up(level.size.width, 16), step = level.scale < 2 ? 2 : 1;
            auto shelf =
                std::ranges::find_if(shelf_ends, [&](Size end) { return end.width + width <= size.width; });
            if (shelf == shelf_ends.end())
                shelf =
                    shelf_ends.emplace(shelf, 0, std::exchange(size.height, size.height + level.size.height));
            const int columns = (level.size.width - window.width) / step + 1;
            for (int y = 0; y <= level.size.height - window.height; y += step)
                rows.push_back({shelf->width, shelf->height + y, columns, static_cast<int>(corners.size())});
            most_columns = std::max(most_columns, columns);
            tops_and_steps.push_back({shelf->height, step});
            corners.push_back(*shelf);
            shelf->width += width;
        }
        // The lanes of a row's last windows read on past it.
        size.width += 32;
    }

    Size size;
    std::vector<Size> corners;
    /// As cascade.cl's `rows` and `levels`.
    std::vector<std::array<int, 4>> rows;
    std::vector<std::array<int, 2>> tops_and_steps;
    int most_columns = 0;
};

Image tilted_integral(const Image& sums) {
    const Size size{static_cast<int>(sums.shape().width), static_cast<int>(sums.shape().height)};
    WholeKernel node(sums, {kernel_source("tilted_sums.cl")});
    const Array tilted = node.zeros(Type::i32, size);
    for (const int is_rising : {1, 0})
        node.launch("add_diagonals", {size.width + size.height, 1, 2 * size.height}, sums, size, is_rising,
                    tilted);
    return node.finish(tilted);
}

Image accepted_windows(const Image& src, const CascadeTables& cascade,
                       const std::vector<DetectorLevel>& levels) {
    const Device device = src.device();
    const CascadeAtlas layout(levels, cascade.window);
    std::vector<Image> pictures;
    for (const DetectorLevel& level : levels)
        pictures.push_back(level.scale == 1 ? src
                                            : cloom::resize(src, level.size.width, level.size.height,
                                                            Interpolation::linear_exact));
    const Image atlas = atlas_of(pictures, layout.corners, layout.size), sums = cloom::integral(atlas);
    const Image squares = cascade.is_lbp ? sums : cloom::integral(atlas, Type::i32, true),
                tilted = cascade.has_tilted ? tilted_integral(sums) : sums;
    const Image rows({layout.rows.data(), Type::i32, {4, std::ssize(layout.rows)}}, device),
        steps({layout.tops_and_steps.data(), Type::i32, {2, std::ssize(levels)}}, device),
        nodes = cascade.nodes(device), stages = cascade.stages(device);

    PlaneKernels screening(src, {kernel_source("cascade.cl")}, cascade.defines());
    // On a GPU, a window that goes on holds up its neighbours, so it soon gets a work-group of its own.
    const int most_trees = screening.is_cpu ? INT32_MAX : cascade.is_lbp ? 32 : 96;
    const Size windows{round_up(layout.most_columns, screening.lanes), static_cast<int>(layout.rows.size())};
    const Array failed = screening.blank(Type::u8, windows),
                survivors = screening.list(Type::i32, 4, room_for(windows, 1.0 / 16));
    screening.launch("screen_windows", screening.in_lanes(windows, 512), sums, squares, tilted, rows, steps,
                     cascade.window, nodes, stages, most_trees, failed, survivors);
    const Images screened = screening.finish({failed, survivors});

    PlaneKernels judging(src, {kernel_source("cascade.cl")},
                         fmt::format("{} IS_SHARED={:d}", cascade.defines(), !screening.is_cpu), false);
    const int group = judging.is_cpu ? 1 : 32;
    const Array hits = judging.list(Type::i32, 4, room_for(windows, 1.0 / 1024));
    judging.launch("judge_survivors", work_groups(64 * limits_for(src).compute_units, 1, group), sums, tilted,
                   rows, steps, cascade.window, nodes, stages, screened[0], screened[1], hits,
                   LocalBytes{group * sizeof(int)});
    return judging.finish(hits);
}

Image boxes_found(const Image& src, const CascadeTables& cascade, const CascadeSearch& search) {
    const Size whole = size_of_picture("src", src);
    const std::vector<DetectorLevel> levels = levels_to_search(whole, cascade.window, search);
    if (!levels.empty())
        return boxes_of(accepted_windows(src, cascade, levels), levels, cascade.window, whole,
                        search.min_neighbors, false);
    WholeKernel nothing(src, {});
    return joined(nothing.finish(nothing.list(Type::i32, 4, 1)));
}

/// A cascade, with the nodes that it has made for one search.
struct LoadedCascade {
    explicit LoadedCascade(const std::filesystem::path& path) : tables(read_cascade(path)) {}

    CascadeTables tables;
    CallCache calls;
};

}  // namespace

/// Finds objects of any size with a Haar or LBP cascade. It gives rows of left, top, width and height, in
/// i32. At least 95% of the boxes are OpenCV's, in that they have 80% of their union in common.
/// @opencv CascadeClassifier::detectMultiScale
/// @columns return left top width height
/// @types T = u8
/// @channels 1 3 4
/// @param file  The path of the cascade, in either of OpenCV's XML formats.
/// @param scale_factor default=1.1 range=1.01..16  From one size of the picture to the next.
/// @param min_neighbors default=3 range=0..  The threshold for group_rectangles.
/// @param min_size default=0 range=0..32768  Smaller objects are not looked for.
/// @param max_size default=auto range=1..32768  Nor are larger ones.
OP Image detect_cascade(const Image& src, std::string_view file, double scale_factor, int min_neighbors,
                        Size min_size, std::optional<Size> max_size) {
    // Never destroyed, like the contexts that their tables lie on.
    static auto* const cascades = new Lru<std::shared_ptr<LoadedCascade>>(8);
    static std::mutex mutex;
    const CascadeSearch search{scale_factor, min_neighbors, min_size, max_size.value_or(INT32_MAX)};
    const std::filesystem::path path(std::u8string(file.begin(), file.end()));
    std::string key = file_stamp(path);
    append_bytes(key, scale_factor, min_neighbors, search.min_size, search.max_size);
    std::unique_lock lock(mutex);
    const auto cascade = cascades->get(key, [&] { return std::make_shared<LoadedCascade>(path); });
    lock.unlock();
    return cascade->calls
        .call({src},
              [&] {
                  begin_step("detect_cascade");
                  return Images{boxes_found(src.shape().channels == 1 ? src : cloom::gray(src),
                                            cascade->tables, search)};
              })
        .front();
}

}  // namespace cloom::composite
