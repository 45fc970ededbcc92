#include "stitching/internal/seams.hpp"

#include "internal/elimination.hpp"

#include <algorithm>
#include <deque>

namespace cloom::vision {
namespace {

constexpr std::uint8_t no_owner = 255;

/// Adds one picture to a mosaic. The overlap is flooded from both sides, where the two differ most first, so
/// the floods meet where they differ least. That is Soille's watershed seam.
class SeamFlood {
public:
    SeamFlood(const std::vector<Thumbnail>& pictures, const std::vector<double>& gains, Size canvas,
              std::vector<std::uint8_t>& owners, std::uint8_t fresh)
        : pictures_(pictures),
          gains_(gains),
          canvas_(canvas),
          owners_(owners),
          fresh_(fresh),
          region_(pictures[fresh].region),
          heights_(owners.size(), outside) {}

    void run() {
        for (int y = region_.top; y < region_.bottom(); ++y) {
            for (int x = region_.left; x < region_.right(); ++x) {
                if (pictures_[fresh_].at(x, y) == nullptr) continue;
                const int place = y * canvas_.width + x;
                if (owners_[place] == no_owner)
                    owners_[place] = fresh_;
                else
                    overlap_.push_back(place), heights_[place] = difference_at(x, y);
            }
        }
        raise_near_edges();
        for (const int place : overlap_) {
            for_neighbours(place, [&](int other) {
                if (heights_[other] == outside && owners_[other] != no_owner)
                    waiting_[heights_[place]].emplace_back(place, owners_[other] == fresh_);
            });
        }
        flood();
    }

private:
    static constexpr int outside = -1, flooded = -2, highest = 255;

    template <class Visit>
    void for_neighbours(int place, Visit visit) const {
        const int x = place % canvas_.width;
        if (x > 0) visit(place - 1);
        if (x + 1 < canvas_.width) visit(place + 1);
        if (place >= canvas_.width) visit(place - canvas_.width);
        if (place + canvas_.width < std::ssize(owners_)) visit(place + canvas_.width);
    }

    /// What is too slight to see counts as none.
    int difference_at(int x, int y) const {
        const std::uint8_t old = owners_[y * canvas_.width + x];
        const Thumbnail::Pixel &a = *pictures_[fresh_].at(x, y), &b = *pictures_[old].at(x, y);
        double most = 0;
        for (int c = 0; c < 3; ++c)
            most = std::max(most, std::abs(a[c] * gains_[fresh_] - b[c] * gains_[old]));
        return static_cast<int>(std::clamp(most - 6, 0.0, 192.0));
    }

    /// Blending needs room on both sides of a seam. So the rim of the overlap is raised, and a difference
    /// spreads to its neighbours.
    void raise_near_edges() {
        constexpr int rim = 16;
        std::vector<int> raised = heights_, depths(heights_.size(), rim), ring;
        for (const int place : overlap_) {
            for_neighbours(place, [&](int other) {
                raised[place] = std::max(raised[place], heights_[other]);
                if (heights_[other] == outside && owners_[other] != no_owner &&
                    std::exchange(depths[place], 0) != 0)
                    ring.push_back(place);
            });
        }
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const int place = ring[i];
            raised[place] += 2 * (rim - depths[place]);
            for_neighbours(place, [&](int other) {
                if (heights_[other] != outside && depths[other] > depths[place] + 1)
                    depths[other] = depths[place] + 1, ring.push_back(other);
            });
        }
        heights_ = std::move(raised);
    }

    void flood() {
        for (int level = highest; level >= 0;) {
            if (waiting_[level].empty()) {
                --level;
                continue;
            }
            const int place = waiting_[level].front().first;
            const bool is_fresh = waiting_[level].front().second;
            waiting_[level].pop_front();
            if (std::exchange(heights_[place], flooded) == flooded) continue;
            if (is_fresh) owners_[place] = fresh_;
            for_neighbours(place, [&](int other) {
                if (heights_[other] < 0) return;
                waiting_[heights_[other]].emplace_back(other, is_fresh);
                level = std::max(level, heights_[other]);
            });
        }
    }

    const std::vector<Thumbnail>& pictures_;
    const std::vector<double>& gains_;
    Size canvas_;
    std::vector<std::uint8_t>& owners_;
    std::uint8_t fresh_;
    Region region_;
    std::vector<int> heights_, overlap_;
    /// For each height, the places that a flood has reached, and whether it is the new picture's.
    std::array<std::deque<std::pair<int, bool>>, highest + 1> waiting_;
};

}  // namespace

std::vector<double> gains_for(const std::vector<Thumbnail>& pictures) {
    // The error that a level of difference makes, and that a gain of 1 too much does.
    constexpr double per_level = 1, per_gain = 100;
    const std::size_t count = pictures.size();
    std::vector rows(count, std::vector<double>(count + 1));
    for (std::size_t i = 0; i < count; ++i) {
        rows[i][i] = rows[i][count] = 1;
        const Region& own = pictures[i].region;
        for (std::size_t j = 0; j < count; ++j) {
            const Region& other = pictures[j].region;
            double pixels = 0, ours = 0, theirs = 0;
            for (int y = std::max(own.top, other.top); i != j && y < std::min(own.bottom(), other.bottom());
                 ++y) {
                for (int x = std::max(own.left, other.left); x < std::min(own.right(), other.right()); ++x) {
                    const Thumbnail::Pixel *a = pictures[i].at(x, y), *b = pictures[j].at(x, y);
                    if (a == nullptr || b == nullptr) continue;
                    ++pixels;
                    ours += ((*a)[0] + (*a)[1] + (*a)[2]) / 3.0;
                    theirs += ((*b)[0] + (*b)[1] + (*b)[2]) / 3.0;
                }
            }
            if (pixels == 0) continue;
            rows[i][i] += per_level * ours * ours / pixels + per_gain * pixels;
            rows[i][j] -= per_level * ours * theirs / pixels;
            rows[i][count] += per_gain * pixels;
        }
    }
    eliminate(rows, static_cast<int>(count), 0);
    // Darker pictures differ less, so the gains would all sink a little.
    double total = 0;
    for (const std::vector<double>& row : rows) total += row.back();
    std::vector<double> gains(count);
    std::ranges::transform(rows, gains.begin(), [&](const std::vector<double>& row) {
        return row.back() * static_cast<double>(count) / total;
    });
    return gains;
}

std::vector<std::uint8_t> owners_for(const std::vector<Thumbnail>& pictures, const std::vector<double>& gains,
                                     Size canvas) {
    std::vector<std::uint8_t> owners(static_cast<std::size_t>(canvas.width) * canvas.height, no_owner);
    for (std::size_t i = 0; i < pictures.size(); ++i)
        SeamFlood(pictures, gains, canvas, owners, static_cast<std::uint8_t>(i)).run();
    return owners;
}

}  // namespace cloom::vision
