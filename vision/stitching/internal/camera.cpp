#include "stitching/internal/camera.hpp"

#include <algorithm>

namespace cloom::vision {
namespace {

/// Features are found in pictures of about so many pixels.
constexpr double pixels_for_features = 600'000;

/// The views are the points of each picture, and then the matches of each with each later one.
class MatchedPictures {
public:
    MatchedPictures(std::span<const ConstView> views, const std::vector<Size>& sizes,
                    const std::vector<Size>& searched)
        : matches_(views.subspan(sizes.size())) {
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            const Point ratio{1.0 * sizes[i].width / searched[i].width,
                              1.0 * sizes[i].height / searched[i].height};
            Points& points = points_.emplace_back(points_in(views[i]));
            for (std::size_t row = 0; row < points.size(); ++row) {
                // ORB gives the top left corner of a level's pixel, and the level's scale is in its size.
                const double half = number_at(views[i], static_cast<std::int64_t>(row), 2) / 62;
                points[row] = {(points[row].x + half) * ratio.x - 0.5,
                               (points[row].y + half) * ratio.y - 0.5};
            }
            ratios_.push_back(ratio.x);
        }
    }

    std::vector<Overlap> overlaps() const {
        std::vector<Overlap> found;
        auto matches = matches_.begin();
        for (std::size_t first = 0; first < points_.size(); ++first) {
            for (std::size_t second = first + 1; second < points_.size(); ++second) {
                Pairs pairs;
                for (const auto [query, train] : rows_in<std::array<float, 2>>(*matches++))
                    pairs.push_back({points_[first][static_cast<std::size_t>(query)],
                                     points_[second][static_cast<std::size_t>(train)]});
                // Brown and Lowe's test of whether so many could agree by chance.
                const double needed = 8 + 0.3 * static_cast<double>(pairs.size());
                if (static_cast<double>(pairs.size()) <= needed) continue;
                const auto homography =
                    keep_agreeing(pairs, Motion::homography, {3 * ratios_[second], 500, 0.995, 0});
                if (homography && static_cast<double>(pairs.size()) > needed)
                    found.push_back({first, second, std::move(pairs), *homography});
            }
        }
        return found;
    }

private:
    std::span<const ConstView> matches_;
    std::vector<Points> points_;
    std::vector<double> ratios_;
};

}  // namespace

std::vector<Camera> cameras_in(const char* name, const ImageOrNumbers& given, std::size_t count) {
    std::vector<Camera> cameras;
    for (const std::vector<double>& row : rows_of(name, given, camera_columns)) {
        Camera& camera = cameras.emplace_back(Camera{row[0], {row[1], row[2]}});
        std::ranges::copy(std::span(row).subspan(3), camera.rotation.begin());
        const Matrix square = product_of(camera.rotation, transposed(camera.rotation));
        const bool is_rotation = std::ranges::equal(
            square, Camera().rotation, [](double a, double b) { return std::abs(a - b) < 1e-3; });
        if (camera.focal < 0 || (camera.focal > 0 && !is_rotation))
            refuse_argument(name, "row {} of {} must be a focal length, a centre and a rotation",
                            cameras.size() - 1, name);
    }
    if (cameras.size() != count)
        refuse_argument(name, "{} must have a row for each of {} pictures, but has {}", name, count,
                        cameras.size());
    return cameras;
}

Image estimated_cameras(const std::vector<Image>& pictures) {
    constexpr int features = 1000;
    std::vector<Size> sizes, searched;
    std::vector<Image> lists, descriptors;
    for (const Image& picture : pictures) {
        const Size size = sizes.emplace_back(size_of_picture("pictures", picture));
        const Size small = searched.emplace_back(
            scaled(size, std::min(std::sqrt(pixels_for_features / size.width / size.height), 1.0)));
        const auto [points, described] =
            cloom::orb(cloom::resize(cloom::gray(picture), small.width, small.height, Interpolation::area),
                       features, 1.2, 4, 10);
        lists.push_back(points);
        descriptors.push_back(described);
    }
    for (auto first = descriptors.begin(); first != descriptors.end(); ++first) {
        for (auto second = first + 1; second != descriptors.end(); ++second)
            lists.push_back(cloom::match_descriptors(*first, *second, {}, 1, 0.75, true));
    }
    const auto estimate = [=](std::span<const ConstView> views) {
        std::vector<Overlap> overlaps = MatchedPictures(views, sizes, searched).overlaps();
        if (overlaps.empty())
            refuse(
                "no two of the {} pictures overlap enough; each needs to share about a third of its view, "
                "with detail in it",
                sizes.size());
        return HostResults{bytes_of(cameras_from(std::move(overlaps), sizes))};
    };
    return host_step("adjust_cameras", lists, {{Type::f64, {camera_columns, std::ssize(pictures)}}}, estimate)
        .front();
}

}  // namespace cloom::vision
