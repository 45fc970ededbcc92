#include "internal/pictures.hpp"

#include <algorithm>
#include <bit>
#include <climits>
#include <utility>

namespace cloom::composite {
namespace {

/// Meyer's flooding. A pixel waits by how much it differs from the neighbour that reached it.
class Flood {
public:
    Flood(const ConstView& picture, const ConstView& markers)
        : width_(static_cast<int>(picture.shape.width)),
          height_(static_cast<int>(picture.shape.height)),
          steps_{-1, 1, -width_, width_},
          cells_(std::make_unique_for_overwrite<Cell[]>(static_cast<std::size_t>(width_) * height_)) {
        for (int y = 0; y < height_; ++y) read_row(picture, markers, y);
        for (int at = width_; at < (height_ - 1) * width_; ++at) {
            if (cells_[at].label == 0) start(at);
        }
        while (lowest_ < levels) {
            Queue& queue = queues_[lowest_];
            if (queue.next < queue.places.size()) {
                settle(queue.places[queue.next++]);
                continue;
            }
            queue.places.clear();
            queue.next = 0;
            ++lowest_;
        }
    }

    std::vector<std::byte> labels() const {
        std::vector<std::byte> bytes(sizeof(int) * width_ * height_);
        for (std::size_t i = 0; i < bytes.size() / sizeof(int); ++i)
            std::memcpy(&bytes[i * sizeof(int)], &cells_[i].label, sizeof(int));
        return bytes;
    }

private:
    static constexpr int line = -1, waiting = -2, levels = 256;

    /// The flood jumps about, so all that it needs of a pixel lies together.
    struct Cell {
        int label;
        std::array<std::uint8_t, 4> colour;
    };

    struct Queue {
        std::vector<int> places;
        std::size_t next = 0;
    };

    void read_row(const ConstView& picture, const ConstView& markers, int y) {
        const int channels = picture.shape.channels, step = channels / 3;
        const auto* pixel = row_of<std::uint8_t>(picture, y);
        const int* marks = row_of<int>(markers, y);
        Cell* row = &cells_[y * width_];
        const bool is_edge = y == 0 || y == height_ - 1;
        for (int x = 0; x < width_; ++x, pixel += channels)
            row[x] = {is_edge ? line : std::max(marks[x], 0), {pixel[0], pixel[step], pixel[2 * step], 0}};
        row[0].label = row[width_ - 1].label = line;
    }

    int difference(int first, int second) const {
        const auto &a = cells_[first].colour, &b = cells_[second].colour;
        return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2])});
    }

    void add(int at, int level) {
        queues_[level].places.push_back(at);
        lowest_ = std::min(lowest_, level);
        cells_[at].label = waiting;
    }

    void start(int at) {
        int level = levels;
        for (const int step : steps_) {
            if (cells_[at + step].label > 0) level = std::min(level, difference(at, at + step));
        }
        if (level < levels) add(at, level);
    }

    /// The neighbours' labels are as good as random, so this has few branches.
    void settle(int at) {
        int greatest = 0;
        unsigned least = UINT_MAX, unreached = 0;
        for (unsigned i = 0; i < 4; ++i) {
            const int label = cells_[at + steps_[i]].label;
            greatest = std::max(greatest, label);
            least = std::min(least, static_cast<unsigned>(label) - 1);
            unreached |= (label == 0 ? 1U : 0U) << i;
        }
        const bool agree = std::cmp_equal(least + 1, greatest);
        cells_[at].label = agree ? greatest : line;
        for (; agree && unreached != 0; unreached &= unreached - 1) {
            const int next = at + steps_[std::countr_zero(unreached)];
            add(next, difference(at, next));
        }
    }

    int width_, height_, lowest_ = levels;
    std::array<int, 4> steps_;
    std::unique_ptr<Cell[]> cells_;
    std::array<Queue, levels> queues_;
};

}  // namespace

/// Grows marked regions until they meet, first where the picture changes least. It gives each pixel's label
/// in i32, with -1 between the regions and around the picture's edge.
/// @opencv watershed
/// @types T = u8
/// @channels 1 3
/// @input markers type=i32  A label over 0 for the pixels that are known, and 0 for the others.
OP Image watershed(const Image& src, const Image& markers) {
    size_of_picture("src", src);
    if (!same_extent(markers.shape(), src.shape()) || markers.shape().channels != 1)
        refuse_argument("markers", "markers must have one channel and the picture's size, but is {}",
                        describe(markers.shape()));
    return host_step("flood", {src, markers}, {{Type::i32, markers.shape()}},
                     [](std::span<const ConstView> inputs) {
                         HostResults results;
                         results.push_back(Flood(inputs[0], inputs[1]).labels());
                         return results;
                     })
        .front();
}

}  // namespace cloom::composite
