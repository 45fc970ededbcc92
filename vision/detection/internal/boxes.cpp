#include "detection/internal/boxes.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace cloom::vision {
namespace {

int rounded(double number) {
    return static_cast<int>(std::lrint(number));
}

bool are_similar(const Box& a, const Box& b, double eps) {
    const int apart = std::max({std::abs(a.left - b.left), std::abs(a.top - b.top),
                                std::abs(a.left + a.width - b.left - b.width),
                                std::abs(a.top + a.height - b.top - b.height)});
    return apart <= eps * (std::min(a.width, b.width) + std::min(a.height, b.height)) / 2;
}

/// For each box, the first one that a chain of similar boxes joins it to.
std::vector<std::size_t> group_leaders(const std::vector<Box>& boxes, double eps) {
    std::vector<std::size_t> leaders(boxes.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    std::vector<std::size_t> from_left = leaders;
    std::ranges::sort(from_left, {}, [&](std::size_t i) { return boxes[i].left; });
    const auto leader_of = [&](std::size_t i) {
        while (leaders[i] != i) i = leaders[i] = leaders[leaders[i]];
        return i;
    };
    for (auto own = from_left.begin(); own != from_left.end(); ++own) {
        const Box& box = boxes[*own];
        const double farthest = box.left + eps * (box.width + box.height) / 2;
        for (auto other = own + 1; other != from_left.end() && boxes[*other].left <= farthest; ++other) {
            if (!are_similar(box, boxes[*other], eps)) continue;
            const std::size_t a = leader_of(*own), b = leader_of(*other);
            leaders[std::max(a, b)] = std::min(a, b);
        }
    }
    for (std::size_t i = 0; i < leaders.size(); ++i) leaders[i] = leader_of(i);
    return leaders;
}

bool hides(const Box& outer, const Box& inner, double eps) {
    const int dx = rounded(outer.width * eps), dy = rounded(outer.height * eps);
    return (inner.members < 3 || outer.members > std::max(3, inner.members)) &&
           inner.left >= outer.left - dx && inner.top >= outer.top - dy &&
           inner.left + inner.width <= outer.left + outer.width + dx &&
           inner.top + inner.height <= outer.top + outer.height + dy;
}

}  // namespace

std::vector<Box> grouped(const std::vector<Box>& boxes, int threshold, double eps) {
    if (threshold == 0) return boxes;
    struct Sums {
        double left = 0, top = 0, width = 0, height = 0;
        float score = -HUGE_VALF;
        int members = 0;
    };
    std::vector<Sums> groups(boxes.size());
    const std::vector<std::size_t> leaders = group_leaders(boxes, eps);
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        const Box& box = boxes[i];
        Sums& sums = groups[leaders[i]];
        sums = {sums.left + box.left,
                sums.top + box.top,
                sums.width + box.width,
                sums.height + box.height,
                std::max(sums.score, box.score),
                sums.members + 1};
    }
    std::vector<Box> means;
    for (const Sums& sums : groups) {
        // In floats, so that a half rounds as in OpenCV.
        const auto mean = [&](double sum) {
            return rounded(static_cast<float>(sum) * (1 / static_cast<float>(sums.members)));
        };
        if (sums.members > threshold)
            means.push_back({mean(sums.left), mean(sums.top), mean(sums.width), mean(sums.height), sums.score,
                             sums.members});
    }
    std::vector<Box> kept;
    std::ranges::copy_if(means, std::back_inserter(kept), [&](const Box& box) {
        return std::ranges::none_of(
            means, [&](const Box& other) { return &other != &box && hides(other, box, eps); });
    });
    return kept;
}

Image boxes_of(const Image& hits, const std::vector<DetectorLevel>& levels, Size window, Size picture,
               int threshold, bool with_scores) {
    const auto group = [=](std::span<const ConstView> inputs) {
        auto rows = rows_in<std::array<int, 4>>(inputs[0]);
        std::ranges::sort(rows);
        std::vector<Box> boxes;
        for (const auto [level, y, x, score] : rows) {
            const double scale = levels[level].scale;
            boxes.push_back({rounded(x * scale), rounded(y * scale), rounded(window.width * scale),
                             rounded(window.height * scale), std::bit_cast<float>(score)});
        }
        std::vector<float> numbers;
        for (const Box& box : grouped(boxes, threshold, 0.2)) {
            const int left = std::max(box.left, 0), top = std::max(box.top, 0);
            const int width = std::min(box.left + box.width, picture.width) - left,
                      height = std::min(box.top + box.height, picture.height) - top;
            if (width <= 0 || height <= 0) continue;
            for (const int each : {left, top, width, height}) numbers.push_back(static_cast<float>(each));
            if (with_scores) numbers.push_back(box.score);
        }
        return HostResults{with_scores ? bytes_of(numbers)
                                       : bytes_of(std::vector<int>(numbers.begin(), numbers.end()))};
    };
    const std::int64_t batch = format_of(hits).shape.batch;
    return joined(
        host_step("group_boxes", {hits},
                  {with_scores ? list_format(Type::f32, 5, batch) : list_format(Type::i32, 4, batch)}, group)
            .front());
}

}  // namespace cloom::vision
