#pragma once

#include "calibration/internal/fitting.hpp"

// Cameras that turn about one point. In a camera's own axes x is right, y down and z ahead.
namespace cloom::vision {

struct Ray {
    double x, y, z;

    Ray operator+(Ray other) const { return {x + other.x, y + other.y, z + other.z}; }
    Ray operator-(Ray other) const { return {x - other.x, y - other.y, z - other.z}; }
    Ray operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
};

inline double dot(Ray a, Ray b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

inline Ray cross(Ray a, Ray b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

inline Ray unit(Ray ray) {
    return ray * (1 / std::sqrt(dot(ray, ray)));
}

inline Ray applied(const Matrix& m, Ray ray) {
    return {dot({m[0], m[1], m[2]}, ray), dot({m[3], m[4], m[5]}, ray), dot({m[6], m[7], m[8]}, ray)};
}

inline Matrix transposed(const Matrix& m) {
    return {m[0], m[3], m[6], m[1], m[4], m[7], m[2], m[5], m[8]};
}

/// As a row of `estimate_cameras`.
struct Camera {
    /// In pixels. It is 0 for a picture that is left out.
    double focal = 0;
    Point centre{};
    /// From its own axes to the panorama's.
    Matrix rotation{1, 0, 0, 0, 1, 0, 0, 0, 1};

    Ray ray_through(Point pixel) const {
        return applied(rotation, {pixel.x - centre.x, pixel.y - centre.y, focal});
    }
    /// From rays to pixels, in homogeneous coordinates.
    Matrix projection() const {
        return product_of({focal, 0, centre.x, 0, focal, centre.y, 0, 0, 1}, transposed(rotation));
    }
};

inline constexpr int camera_columns = sizeof(Camera) / sizeof(double);

/// The rows of an argument. Throws unless there are so many, and each is a camera or has a focal length of 0.
std::vector<Camera> cameras_in(const char* name, const ImageOrNumbers& given, std::size_t count);

/// The matches between two pictures that one homography explains.
struct Overlap {
    std::size_t first, second;
    Pairs pairs;
    Matrix homography;
};

/// The cameras of the largest set of pictures that the overlaps join, with a level horizon. There must be an
/// overlap.
std::vector<Camera> cameras_from(std::vector<Overlap> overlaps, const std::vector<Size>& sizes);

/// The lazy rows of `estimate_cameras`, for single pictures.
Image estimated_cameras(const std::vector<Image>& pictures);

}  // namespace cloom::vision
