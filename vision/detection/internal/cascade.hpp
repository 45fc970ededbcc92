#pragma once

#include "internal/pictures.hpp"

#include <array>
#include <filesystem>

namespace cloom::vision {

/// A trained cascade: stages of small decision trees on rectangles of a window. A window passes a stage if
/// the votes of its trees reach the stage's threshold.
struct Cascade {
    struct Rectangle {
        int x = 0, y = 0, width = 0, height = 0;
        float weight = 0;
    };

    struct Node {
        /// A Haar feature adds up the weighted sums of up to three. A local binary pattern has one: the first
        /// of 3 by 3.
        std::vector<Rectangle> rectangles;
        /// The rectangles stand on their top corners.
        bool is_tilted = false;
        /// A Haar feature under this goes left, and so does a pattern whose bit is set here.
        float threshold = 0;
        std::array<std::uint32_t, 8> patterns{};
        /// To the left and to the right: a later node of the tree, or else 0 and the vote.
        std::array<int, 2> next{};
        std::array<double, 2> votes{};
    };

    using Tree = std::vector<Node>;

    struct Stage {
        double threshold = 0;
        std::vector<Tree> trees;
    };

    Size window = 0;
    bool is_lbp = false;
    std::vector<Stage> stages;
};

/// Reads either of OpenCV's XML formats. Throws unless the file holds a sound cascade.
Cascade read_cascade(const std::filesystem::path& path);

}  // namespace cloom::vision
