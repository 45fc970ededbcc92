#pragma once

#include "parts/lists.hpp"

#include <cmath>
#include <numbers>

namespace cloom::vision {

/// How many marked pixels lie on each line.
class HoughVotes {
public:
    HoughVotes(const Image& src, double rho, double theta, double min_theta, double max_theta)
        : size(size_of_picture("src", src)),
          cells(cells_for(size, static_cast<float>(rho), static_cast<float>(theta), max_theta - min_theta)),
          kernels(src.device(), "hough.cl",
                  fmt::format("-DROOM={}", room_for(cells.width, src.device().info()))),
          directions(
              directions_for(cells.height, static_cast<float>(rho), static_cast<float>(theta), min_theta),
              src.device()),
          marks(find_marks(src)),
          votes(kernels.zeros(Type::i32, cells)) {
        const DeviceInfo& device = src.device().info();
        const int group = device.type == "cpu" ? 1 : kernels.largest_group("vote", 256);
        const int groups = std::clamp(marks.count / 4096, 1, device.type == "cpu" ? 1 : 8);
        kernels.run("vote",
                    {{groups * group, cells.height}, 1.0 + 1.0 * marks.count / (groups * group), group},
                    marks.places, marks.count, directions, cells, votes);
    }

    Size size;
    /// Distances and angles.
    Size cells;
    Kernels kernels;
    Image directions;
    Marks marks;
    Image votes;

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

    /// A few sizes, so that a new picture seldom causes a build.
    static int room_for(int distances, const DeviceInfo& device) {
        const int room = round_up(distances, 4096);
        return room * sizeof(int) <= device.local_memory_bytes ? room : 0;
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
