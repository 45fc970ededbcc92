#pragma once

#include "internal/marks.hpp"

#include <cmath>
#include <numbers>

namespace cloom::vision {

/// How many marked pixels lie on each line.
class HoughVotes {
public:
    HoughVotes(const Image& src, double rho, double theta, double min_theta, double max_theta)
        : size(size_of_picture("src", src)),
          cells(cells_for(size, static_cast<float>(rho), static_cast<float>(theta), max_theta - min_theta)),
          is_in_local(cells.width * sizeof(int) <= src.device().info().local_memory_bytes / 2),
          node(src, {core_source("scan.cl"), kernel_source("marks.cl"), kernel_source("hough.cl")},
               is_in_local ? "IN_LOCAL=1" : "IN_LOCAL=0"),
          directions(
              directions_for(cells.height, static_cast<float>(rho), static_cast<float>(theta), min_theta),
              src.device()),
          marks(node, node.input(src), size),
          votes(node.zeros(Type::i32, cells)) {
        const bool is_cpu = is_on_a_cpu(src);
        // Rounding by a sum holds distances of up to 2^22.
        node.define(fmt::format("IS_SERIAL={:d}", is_cpu && cells.width < 1 << 23));
        const int group = is_cpu ? 1 : 256, groups = is_cpu ? 1 : 8;
        const Array places = marks.list(share_of_edges, is_cpu);
        node.launch("vote", work_groups(groups, cells.height, group, places.rows(1.0 / (groups * group))),
                    places, directions, cells, votes,
                    LocalBytes{(is_in_local ? cells.width : 1) * sizeof(int)});
    }

    /// A first guess at how many of the pixels are marked.
    static constexpr double share_of_edges = 1.0 / 8;

    Size size;
    /// Distances and angles.
    Size cells;
    /// A row of votes fits in local memory, with room to spare for the driver.
    bool is_in_local;
    WholeKernel node;
    Image directions;
    Marks marks;
    Array votes;

private:
    static Size cells_for(Size size, double rho, double theta, double span) {
        if (span < 0) refuse_argument("max_theta", "max_theta must be at least min_theta");
        double angles = std::floor(span / theta) + 1;
        // Half a turn on is the first line again.
        if (angles > 1 && std::abs(std::numbers::pi - (angles - 1) * theta) < theta / 2) --angles;
        const double distances = std::max(std::nearbyint((2 * (size.width + size.height) + 1) / rho), 1.0);
        if (angles > 65536 || angles * distances > 1 << 26)
            refuse(
                "there may be 65,536 angles and 2^26 lines in all, but rho and theta give {} distances at "
                "each of {} angles",
                distances, angles);
        return {static_cast<int>(distances), static_cast<int>(angles)};
    }

    /// The angle grows in floats, as OpenCV's does, so that the same pixels vote for the same lines.
    static std::vector<float> directions_for(int count, float rho, float theta, double first) {
        std::vector<float> directions;
        auto angle = static_cast<float>(first);
        for (int i = 0; i < count; ++i, angle += theta) {
            for (const double part : {std::cos(double{angle}), std::sin(double{angle})})
                directions.push_back(static_cast<float>(part * (1 / rho)));
        }
        return directions;
    }
};

}  // namespace cloom::vision
