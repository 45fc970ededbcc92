#include "internal/pictures.hpp"

#include <algorithm>

namespace cloom::composite {
namespace {

/// Meyer's flooding. A pixel waits by how much it differs from the neighbour that reached it.
class Flood {
public:
    Flood(const ConstView& picture, const ConstView& markers)
        : picture_(picture),
          width_(static_cast<int>(picture.shape.width)),
          labels(picture.shape.height * width_, line) {
        const int bottom = static_cast<int>(picture.shape.height) - 1;
        for (int y = 1; y < bottom; ++y) {
            for (int x = 1; x < width_ - 1; ++x)
                labels[y * width_ + x] = std::max(row_of<int>(markers, y)[x], 0);
        }
        for (int y = 1; y < bottom; ++y) {
            for (int x = 1; x < width_ - 1; ++x) {
                if (labels[y * width_ + x] == 0) start({x, y});
            }
        }
        while (lowest_ < levels) {
            Queue& queue = queues_[lowest_];
            if (queue.next < queue.places.size())
                settle(queue.places[queue.next++]);
            else
                ++lowest_;
        }
    }

private:
    static constexpr int line = -1, waiting = -2, levels = 256;

    struct Place {
        int x, y;
    };

    struct Queue {
        std::vector<Place> places;
        std::size_t next = 0;
    };

    static std::array<Place, 4> around(Place at) {
        return {{{at.x - 1, at.y}, {at.x + 1, at.y}, {at.x, at.y - 1}, {at.x, at.y + 1}}};
    }

    int& label(Place at) { return labels[at.y * width_ + at.x]; }

    int difference(Place a, Place b) const {
        const int channels = picture_.shape.channels;
        const auto *first = row_of<std::uint8_t>(picture_, a.y) + a.x * channels,
                   *second = row_of<std::uint8_t>(picture_, b.y) + b.x * channels;
        int largest = 0;
        for (int c = 0; c < channels; ++c) largest = std::max(largest, std::abs(first[c] - second[c]));
        return largest;
    }

    void add(Place at, int level) {
        queues_[level].places.push_back(at);
        lowest_ = std::min(lowest_, level);
        label(at) = waiting;
    }

    void start(Place at) {
        int level = levels;
        for (const Place next : around(at)) {
            if (label(next) > 0) level = std::min(level, difference(at, next));
        }
        if (level < levels) add(at, level);
    }

    void settle(Place at) {
        int found = 0;
        for (const Place next : around(at)) {
            if (label(next) > 0) found = found == 0 || found == label(next) ? label(next) : line;
        }
        label(at) = found;
        if (found == line) return;
        for (const Place next : around(at)) {
            if (label(next) == 0) add(next, difference(at, next));
        }
    }

    ConstView picture_;
    int width_, lowest_ = levels;
    std::array<Queue, levels> queues_;

public:
    std::vector<int> labels;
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
                         return HostResults{bytes_of(Flood(inputs[0], inputs[1]).labels)};
                     })
        .front();
}

}  // namespace cloom::composite
