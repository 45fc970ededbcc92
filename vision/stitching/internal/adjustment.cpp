// From overlaps to cameras, after Brown and Lowe: a first guess along the strongest overlaps, and then bundle
// adjustment.
#include "internal/elimination.hpp"
#include "stitching/internal/camera.hpp"

#include <algorithm>
#include <numeric>

namespace cloom::vision {
namespace {

using Cameras = std::vector<Camera>;

/// The rotation whose rows point nearest to these.
Matrix rotation_with(Ray down, Ray ahead) {
    const Ray y = unit(down), x = unit(cross(y, ahead)), z = cross(x, y);
    return {x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z};
}

/// A camera with this focal length, in longer sides of its picture.
Camera camera_for(Size size, double focal) {
    return {focal * std::max(size.width, size.height), {(size.width - 1) / 2.0, (size.height - 1) / 2.0}};
}

/// The turn from the first camera's axes to the second's that comes nearest to the homography.
Matrix turn_between(const Overlap& overlap, Camera first, Camera second) {
    first.rotation = second.rotation = Camera().rotation;
    const Matrix m = product_of(inverse_of(second.projection()).value_or(Matrix()),
                                product_of(overlap.homography, first.projection()));
    const Ray x{m[0], m[1], m[2]}, y{m[3], m[4], m[5]};
    const double sign = dot(cross(x, y), {m[6], m[7], m[8]}) < 0 ? -1 : 1;
    return rotation_with(y * sign, cross(x, y));
}

/// About in pixels.
Ray miss_of(const Camera& first, const Camera& second, const Pair& pair) {
    return (unit(first.ray_through(pair.from)) - unit(second.ray_through(pair.to))) *
           std::sqrt(first.focal * second.focal);
}

/// Cauchy's loss, so that a thing that has moved or is near pulls little.
double total_loss(const std::vector<Overlap>& overlaps, const Cameras& cameras) {
    double loss = 0;
    for (const Overlap& overlap : overlaps) {
        for (const Pair& pair : overlap.pairs) {
            const Ray miss = miss_of(cameras[overlap.first], cameras[overlap.second], pair);
            loss += std::log1p(dot(miss, miss));
        }
    }
    return loss;
}

/// Cameras of one lens, each placed by its strongest overlap with one that is placed. The overlaps are
/// sorted, strongest first.
Cameras chained_from(std::size_t root, const std::vector<Overlap>& overlaps, const std::vector<Size>& sizes,
                     double focal) {
    Cameras cameras(sizes.size());
    cameras[root] = camera_for(sizes[root], focal);
    const auto is_placed = [&](std::size_t i) { return cameras[i].focal > 0; };
    for (;;) {
        const auto next = std::ranges::find_if(
            overlaps, [&](const Overlap& each) { return is_placed(each.first) != is_placed(each.second); });
        if (next == overlaps.end()) return cameras;
        const bool is_forward = is_placed(next->first);
        const std::size_t known = is_forward ? next->first : next->second,
                          fresh = is_forward ? next->second : next->first;
        cameras[fresh] = camera_for(sizes[fresh], focal);
        const Matrix turn = turn_between(*next, cameras[next->first], cameras[next->second]);
        cameras[fresh].rotation = product_of(cameras[known].rotation, is_forward ? transposed(turn) : turn);
    }
}

/// A change is that of the focal length's logarithm, and then a small turn about each axis.
Camera changed(Camera camera, std::span<const double> change) {
    const Ray turn{change[1], change[2], change[3]}, down{0, 1, 0}, ahead{0, 0, 1};
    camera.focal *= std::exp(change[0]);
    camera.rotation =
        product_of(camera.rotation, rotation_with(down + cross(turn, down), ahead + cross(turn, ahead)));
    return camera;
}

using NormalEquations = std::vector<std::vector<double>>;

void add_equations(NormalEquations& rows, const Overlap& overlap, const Cameras& cameras) {
    constexpr double nudge = 1e-6;
    std::array<std::array<Camera, 2>, 8> nudged;
    std::array<std::size_t, 8> unknowns{};
    for (std::size_t i = 0; i < 8; ++i) {
        std::array<double, 4> change{};
        change[i % 4] = nudge;
        nudged[i] = {cameras[overlap.first], cameras[overlap.second]};
        nudged[i][i / 4] = changed(nudged[i][i / 4], change);
        unknowns[i] = 4 * (i < 4 ? overlap.first : overlap.second) + i % 4;
    }
    for (const Pair& pair : overlap.pairs) {
        const Ray miss = miss_of(cameras[overlap.first], cameras[overlap.second], pair);
        const double weight = 1 / (1 + dot(miss, miss));
        std::array<Ray, 8> slopes{};
        for (std::size_t i = 0; i < 8; ++i)
            slopes[i] = (miss_of(nudged[i][0], nudged[i][1], pair) - miss) * (1 / nudge);
        for (std::size_t i = 0; i < 8; ++i) {
            for (std::size_t j = 0; j < 8; ++j)
                rows[unknowns[i]][unknowns[j]] += weight * dot(slopes[i], slopes[j]);
            rows[unknowns[i]].back() -= weight * dot(slopes[i], miss);
        }
    }
}

/// Levenberg and Marquardt's method. The damping also settles the turn of the whole, which no overlap fixes.
Cameras adjusted(const std::vector<Overlap>& overlaps, Cameras cameras) {
    const std::size_t count = 4 * cameras.size();
    double loss = total_loss(overlaps, cameras), damping = 1e-4;
    for (int step = 0; step < 60 && damping < 1e4; ++step) {
        NormalEquations rows(count, std::vector<double>(count + 1));
        for (const Overlap& overlap : overlaps) add_equations(rows, overlap, cameras);
        for (std::size_t i = 0; i < count; ++i) rows[i][i] += damping * rows[i][i] + 1;
        if (!eliminate(rows, static_cast<int>(count), 0)) break;
        Cameras next = cameras;
        for (std::size_t i = 0; i < count; i += 4)
            next[i / 4] = changed(cameras[i / 4], std::array{rows[i].back(), rows[i + 1].back(),
                                                             rows[i + 2].back(), rows[i + 3].back()});
        const double next_loss = total_loss(overlaps, next);
        const bool is_better = next_loss < loss, is_settled = is_better && loss - next_loss < 1e-6 * loss;
        damping = is_better ? std::max(damping / 10, 1e-9) : damping * 10;
        if (is_better) cameras = std::move(next), loss = next_loss;
        if (is_settled) break;
    }
    return cameras;
}

/// People seldom roll a camera, so down is the direction most nearly square to all their x axes. Where those
/// leave it open, it is their mean down.
void level_horizon(Cameras& cameras) {
    std::array<std::array<double, 4>, 3> rows{};
    Ray ahead{};
    for (const Camera& camera : cameras) {
        if (camera.focal == 0) continue;
        const Matrix& m = camera.rotation;
        for (std::size_t i = 0; i < 3; ++i) {
            for (std::size_t j = 0; j < 3; ++j) rows[i][j] += m[3 * i] * m[3 * j] + (i == j ? 2e-3 : 0);
            rows[i][3] += m[3 * i + 1];
        }
        // Around a whole turn they cancel, and then the last decides.
        ahead = ahead * 0.999 + applied(m, {0, 0, 1});
    }
    eliminate(rows, 3, 0);
    const Matrix levelling = rotation_with({rows[0][3], rows[1][3], rows[2][3]}, ahead);
    for (Camera& camera : cameras) {
        if (camera.focal > 0 && inverse_of(levelling))
            camera.rotation = product_of(levelling, camera.rotation);
    }
}

}  // namespace

std::vector<Camera> cameras_from(std::vector<Overlap> overlaps, const std::vector<Size>& sizes) {
    std::ranges::stable_sort(overlaps, std::greater(), [](const Overlap& each) { return each.pairs.size(); });
    std::vector<std::ptrdiff_t> reached;
    for (std::size_t i = 0; i < sizes.size(); ++i)
        reached.push_back(std::ranges::count_if(chained_from(i, overlaps, sizes, 1),
                                                [](const Camera& each) { return each.focal > 0; }));
    const auto root = static_cast<std::size_t>(std::ranges::max_element(reached) - reached.begin());
    Cameras best = chained_from(root, overlaps, sizes, 1);
    std::erase_if(overlaps, [&](const Overlap& each) { return best[each.first].focal == 0; });
    // From a very wide lens to a long one, which also suits a camera that slid over something flat.
    double least = total_loss(overlaps, best);
    for (int step = -8; step <= 24; ++step) {
        Cameras cameras = chained_from(root, overlaps, sizes, std::exp2(step / 5.0));
        if (const double loss = total_loss(overlaps, cameras); loss < least)
            best = std::move(cameras), least = loss;
    }
    best = adjusted(overlaps, std::move(best));
    level_horizon(best);
    return best;
}

}  // namespace cloom::vision
