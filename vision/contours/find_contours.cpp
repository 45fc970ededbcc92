#include "contours/internal/contours.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

namespace cloom::composite {
namespace {

/// Suzuki and Abe's border following, on a copy of the picture with a frame of zeros.
class BorderFollower {
public:
    BorderFollower(const ConstView& picture, RetrievalMode mode, bool keeps_all_points)
        : mode_(mode),
          keeps_all_points_(keeps_all_points),
          width_(static_cast<int>(picture.shape.width)),
          pitch_(width_ + 2),
          steps_{1, 1 - pitch_, -pitch_, -1 - pitch_, -1, pitch_ - 1, pitch_, pitch_ + 1},
          marks_(static_cast<std::size_t>(pitch_) * (picture.shape.height + 2) + sizeof(std::uint64_t)) {
        if (mode == RetrievalMode::ccomp || mode == RetrievalMode::tree)
            owners_ = std::make_unique_for_overwrite<int[]>(marks_.size());
        for (int y = 0; y < picture.shape.height; ++y) {
            const auto* row = row_of<std::uint8_t>(picture, y);
            std::transform(row, row + width_, &marks_[(y + 1) * pitch_ + 1],
                           [](std::uint8_t sample) { return sample != 0 ? untouched : empty; });
        }
        for (int y = 1; y <= picture.shape.height; ++y) scan_row(y * pitch_);
    }

    /// OpenCV lists each contour before those inside it, and of those side by side the last found first.
    HostResults lists(double min_area) {
        const auto is_small = [&](int index) {
            const Border& border = borders_[index];
            return min_area > 0 &&
                   std::abs(signed_area(Contour(points_).subspan(border.start, border.length))) < min_area;
        };
        std::vector<std::vector<int>> children(borders_.size());
        for (int i = 1; i < std::ssize(borders_); ++i) {
            if (!is_small(i)) children[borders_[i].parent].push_back(i);
        }
        std::vector<std::array<int, 2>> points;
        std::vector<std::array<int, 6>> rows;
        std::vector<int> row_of_border(borders_.size(), -1), last_child(borders_.size(), -1);
        for (std::vector<int> waiting = children[0]; !waiting.empty();) {
            const int index = waiting.back(), row = static_cast<int>(rows.size());
            const Border& border = borders_[index];
            waiting.pop_back();
            waiting.insert(waiting.end(), children[index].begin(), children[index].end());
            const int previous = std::exchange(last_child[border.parent], row),
                      parent = row_of_border[border.parent];
            row_of_border[index] = row;
            rows.push_back({static_cast<int>(points.size()), static_cast<int>(border.length), -1, previous,
                            children[index].empty() ? -1 : row + 1, parent});
            if (previous >= 0) rows[previous][2] = row;
            for (const Point point : Contour(points_).subspan(border.start, border.length))
                points.push_back({static_cast<int>(point.x), static_cast<int>(point.y)});
        }
        return {bytes_of(points), bytes_of(rows)};
    }

private:
    /// A pixel of a border is `closing` if the background to its right belongs to that border.
    enum Mark : std::uint8_t { empty, untouched, followed, closing };

    struct Border {
        bool is_hole;
        /// 0 is the picture's frame.
        int parent;
        std::size_t start = 0, length = 0;
    };

    /// The first place after this one with another mark, or `end`.
    int next_change(int at, int end) const {
        const Mark mark = marks_[at++];
        for (std::uint64_t eight = 0; at < end; at += sizeof eight) {
            std::memcpy(&eight, &marks_[at], sizeof eight);
            if (eight != mark * 0x0101010101010101U) break;
        }
        while (at < end && marks_[at] == mark) ++at;
        return std::min(at, end);
    }

    void scan_row(int start) {
        const int end = start + pitch_;
        int last_border = -1;
        for (int at = next_change(start, end); at < end; at = next_change(at, end)) {
            const Mark before = marks_[at - 1];
            if (before >= followed) last_border = at - 1;
            const bool is_outer = before == empty && marks_[at] == untouched;
            const bool is_hole = marks_[at] == empty && (before == untouched || before == followed);
            const bool is_inside = last_border >= 0 && marks_[last_border] == followed;
            if ((!is_outer && !is_hole) || (mode_ == RetrievalMode::external && (is_hole || is_inside)))
                continue;
            borders_.push_back({is_hole, parent_of(is_hole, last_border), points_.size()});
            last_border = is_hole ? at - 1 : at;
            follow(last_border, is_hole ? 0 : 4);
            borders_.back().length = points_.size() - borders_.back().start;
        }
    }

    int parent_of(bool is_hole, int last_border) const {
        if (!owners_ || last_border < 0 || (mode_ == RetrievalMode::ccomp && !is_hole)) return 0;
        const int neighbour = owners_[last_border];
        return borders_[neighbour].is_hole == is_hole ? borders_[neighbour].parent : neighbour;
    }

    void mark(int at, bool closes) {
        if (!closes && marks_[at] != untouched) return;
        marks_[at] = closes ? closing : followed;
        if (owners_) owners_[at] = static_cast<int>(borders_.size()) - 1;
    }

    /// Directions count anticlockwise from the right. `outside` points to the background.
    void follow(int first, int outside) {
        constexpr std::array<Point, 8> moves{
            {{1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}, {0, 1}, {1, 1}}};
        const int row = first / pitch_;
        Point place{first % pitch_ - 1.0, row - 1.0};
        int back = (outside + 7) % 8;
        while (back != outside && marks_[first + steps_[back]] == empty) back = (back + 7) % 8;
        if (back == outside) {
            mark(first, true);
            points_.push_back(place);
            return;
        }
        const int last = first + steps_[back];
        for (int at = first, from = -1; at != first || from != last;) {
            int turn = back + 1;
            while (marks_[at + steps_[turn % 8]] == empty) ++turn;
            const int onward = turn % 8;
            mark(at, turn > 8);
            if (keeps_all_points_ || onward != (back ^ 4)) points_.push_back(place);
            from = std::exchange(at, at + steps_[onward]);
            place = place + moves[onward];
            back = onward ^ 4;
        }
    }

    RetrievalMode mode_;
    bool keeps_all_points_;
    int width_, pitch_;
    std::array<int, 8> steps_;
    std::vector<Mark> marks_;
    /// For a hierarchy: the border that marked each pixel.
    std::unique_ptr<int[]> owners_;
    std::vector<Border> borders_{{true, 0}};
    Points points_;
};

}  // namespace

/// The outlines of the regions of pixels that are not 0, as two lists of i32. points has the x and y of them
/// all. contours has a row for each: its first row in points, its number of points, and the rows of the next
/// contour, the previous one, its first child and its parent, or -1.
/// @opencv findContours
/// @types T = u8
/// @channels 1
/// @results points contours
/// @columns points x y
/// @columns contours start length next previous child parent
/// @param mode default=external values=external,list,ccomp,tree  external gives the outermost alone. list gives all with no hierarchy, ccomp puts each hole under its region, and tree nests them all.
/// @param method default=simple values=none,simple  none gives each pixel, and simple only the ends of straight runs.
/// @param min_area default=0 range=0..  Leaves out the contours whose contour_area is less, and all that they hold.
OP Images find_contours(const Image& src, RetrievalMode mode, ContourApproximation method, double min_area) {
    size_of_picture("src", src);
    const std::int64_t batch = src.shape().batch;
    return joined(host_step(
        "follow_borders", {src}, {list_format(Type::i32, 2, batch), list_format(Type::i32, 6, batch)},
        [=](std::span<const ConstView> inputs) {
            return BorderFollower(inputs[0], mode, method == ContourApproximation::none).lists(min_area);
        }));
}

}  // namespace cloom::composite
