#include "calibration/internal/fitting.hpp"

#include "base/shape.hpp"
#include "internal/elimination.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace cloom::vision {
namespace {

using Unknowns = std::array<double, 8>;

/// Unless it `divides`, the last row must be 0, 0 and 1.
Point mapped(const Matrix& m, Point p, bool divides = true) {
    const Point image{m[0] * p.x + m[1] * p.y + m[2], m[3] * p.x + m[4] * p.y + m[5]};
    return divides ? image * (1 / (m[6] * p.x + m[7] * p.y + m[8])) : image;
}

double squared_miss(const Matrix& m, const Pair& pair, bool divides = true) {
    const Point miss = mapped(m, pair.from, divides) - pair.to;
    return dot(miss, miss);
}

/// Linear least squares, by the normal equations.
class Equations {
public:
    /// The matrix is symmetric, so this sums only its upper half.
    void add(const Unknowns& factors, double value) {
        for (int i = 0; i < count; ++i) {
            if (factors[i] == 0) continue;
            for (int j = i; j < count; ++j) rows_[i][j] += factors[i] * factors[j];
            rows_[i][count] += factors[i] * value;
        }
    }

    /// Nothing if they do not fix the unknowns.
    std::optional<Unknowns> solve() const {
        auto rows = rows_;
        for (int i = 0; i < count; ++i) {
            for (int j = 0; j < i; ++j) rows[i][j] = rows[j][i];
        }
        if (!eliminate(rows, count, 1e-13 * (rows[0][0] + rows[2][2]))) return std::nullopt;
        Unknowns solution{};
        for (int i = 0; i < count; ++i) solution[i] = rows[i][count];
        return solution;
    }

private:
    static constexpr int count = std::tuple_size_v<Unknowns>;
    std::array<std::array<double, count + 1>, count> rows_{};
};

/// The map that puts one side's centre at 0, and its points about 1 away. Without it, the equations lose most
/// of their digits.
Matrix normaliser(const Pairs& pairs, Point Pair::* side) {
    const auto count = static_cast<double>(pairs.size());
    Point centre{};
    for (const Pair& pair : pairs) centre = centre + pair.*side;
    centre = centre * (1 / count);
    double spread = 0;
    for (const Pair& pair : pairs) spread += dot(pair.*side - centre, pair.*side - centre);
    const double scale = spread > 0 ? std::sqrt(count / spread) : 1;
    return {scale, 0, -scale * centre.x, 0, scale, -scale * centre.y, 0, 0, 1};
}

/// Both sides must have their centres at 0, so that the map has no shift.
std::optional<Matrix> affine_fit(const Pairs& pairs, bool is_similarity) {
    Point by_x{}, by_y{};
    double xx = 0, xy = 0, yy = 0;
    for (const auto& [p, q] : pairs) {
        by_x = by_x + q * p.x;
        by_y = by_y + q * p.y;
        xx += p.x * p.x;
        xy += p.x * p.y;
        yy += p.y * p.y;
    }
    const double spread = xx + yy, determinant = xx * yy - xy * xy;
    if (const bool is_fixed = is_similarity ? spread > 0 : determinant > 1e-13 * spread * spread; !is_fixed)
        return std::nullopt;
    // Where the map takes a step along each axis.
    const Point across = is_similarity ? Point{by_x.x + by_y.y, by_x.y - by_y.x} * (1 / spread)
                                       : (by_x * yy - by_y * xy) * (1 / determinant),
                down =
                    is_similarity ? Point{-across.y, across.x} : (by_y * xx - by_x * xy) * (1 / determinant);
    return Matrix{across.x, down.x, 0, across.y, down.y, 0, 0, 0, 1};
}

std::optional<Matrix> linear_homography(const Pairs& pairs) {
    Equations equations;
    for (const auto& [p, q] : pairs) {
        equations.add({p.x, p.y, 1, 0, 0, 0, -q.x * p.x, -q.x * p.y}, q.x);
        equations.add({0, 0, 0, p.x, p.y, 1, -q.y * p.x, -q.y * p.y}, q.y);
    }
    const std::optional<Unknowns> u = equations.solve();
    if (!u) return std::nullopt;
    Matrix matrix{0, 0, 0, 0, 0, 0, 0, 0, 1};
    std::ranges::copy(*u, matrix.begin());
    return matrix;
}

double total_miss(const Matrix& m, const Pairs& pairs) {
    return std::accumulate(pairs.begin(), pairs.end(), 0.0,
                           [&](double sum, const Pair& pair) { return sum + squared_miss(m, pair); });
}

/// The linear fit of a homography weighs each pair by its depth. Gauss and Newton's steps take that out.
Matrix polished(Matrix m, const Pairs& pairs) {
    for (int step = 0; step < 10; ++step) {
        Equations equations;
        for (const auto& [p, q] : pairs) {
            const double w = 1 / (m[6] * p.x + m[7] * p.y + 1), x = p.x * w, y = p.y * w;
            const Point at = mapped(m, p);
            equations.add({x, y, w, 0, 0, 0, -at.x * x, -at.x * y}, q.x - at.x);
            equations.add({0, 0, 0, x, y, w, -at.y * x, -at.y * y}, q.y - at.y);
        }
        const Unknowns change = equations.solve().value_or(Unknowns{});
        Matrix next = m;
        std::ranges::transform(change, m, next.begin(), std::plus());
        if (const bool is_better = total_miss(next, pairs) < total_miss(m, pairs); !is_better) break;
        m = next;
    }
    return m;
}

std::optional<Matrix> best_fit(Pairs pairs, Motion motion, bool polishes) {
    const Matrix from = normaliser(pairs, &Pair::from), to = normaliser(pairs, &Pair::to);
    for (Pair& pair : pairs) pair = {mapped(from, pair.from, false), mapped(to, pair.to, false)};
    std::optional<Matrix> m = motion == Motion::homography ? linear_homography(pairs)
                                                           : affine_fit(pairs, motion == Motion::similarity);
    const std::optional<Matrix> back = inverse_of(to);
    if (!m || !back) return std::nullopt;
    if (polishes && motion == Motion::homography) m = polished(*m, pairs);
    Matrix whole = product_of(*back, product_of(*m, from));
    const double last = whole[8];
    for (double& number : whole) number /= last;
    return std::isnormal(last) ? std::optional(whole) : std::nullopt;
}

/// RANSAC. Each pair costs its squared miss, up to that of the threshold, and each new best map is fitted
/// again to the pairs that agree with it.
class Search {
public:
    Search(const Pairs& pairs, Motion motion, const Consensus& rule)
        : pairs_(pairs),
          motion_(motion),
          rule_(rule),
          limit_(rule.threshold * rule.threshold),
          blocks_(divide_up(pairs.size(), block_length)) {
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            const std::array numbers{pairs[i].from.x, pairs[i].from.y, pairs[i].to.x, pairs[i].to.y};
            for (std::size_t k = 0; k < numbers.size(); ++k)
                blocks_[i / block_length][k][i % block_length] = numbers[k];
        }
    }

    std::optional<Matrix> run() {
        // The engine's numbers are the same in every standard library, and a distribution's are not.
        std::mt19937 random(static_cast<unsigned>(rule_.seed));
        Pairs pool = pairs_;
        const std::size_t count = static_cast<std::size_t>(motion_) / 2;
        const double worst = limit_ * static_cast<double>(pairs_.size());
        double least_first_cost = worst;
        for (int tries = 0; tries < std::min<double>(rule_.most_tries, enough_); ++tries) {
            for (std::size_t i = 0; i < count; ++i)
                std::swap(pool[i], pool[i + random() % (pool.size() - i)]);
            const auto m = best_fit({pool.begin(), pool.begin() + std::ptrdiff_t(count)}, motion_, false);
            // A map from so few pairs is rough, so one that is nearly as good as the best may end up better.
            const double bound = worst - 0.8 * (worst - least_first_cost);
            const double cost = m && inverse_of(*m) ? cost_of(*m, bound) : HUGE_VAL;
            if (cost < bound) improve(*m, cost);
            least_first_cost = std::min(least_first_cost, cost);
        }
        return best_;
    }

    bool agrees(const Matrix& m, const Pair& pair) const { return squared_miss(m, pair, divides_) <= limit_; }

private:
    static constexpr std::size_t block_length = 64;
    using Block = std::array<double, block_length>;

    /// The squared misses of a block of pairs.
    Block misses_of(const Matrix& m, std::size_t block) const {
        const auto& [x, y, to_x, to_y] = blocks_[block];
        Block misses;
        for (std::size_t i = 0; i < misses.size(); ++i)
            misses[i] = squared_miss(m, {{x[i], y[i]}, {to_x[i], to_y[i]}}, divides_);
        return misses;
    }

    /// It stops adding once the cost has reached `bound`.
    double cost_of(const Matrix& m, double bound) const {
        // Several sums go side by side too.
        std::array<double, 8> sums{};
        double cost = 0;
        for (std::size_t block = 0; block < blocks_.size() && cost < bound; ++block) {
            Block misses = misses_of(m, block);
            std::fill(misses.begin() + std::ptrdiff_t(length_of(block)), misses.end(), 0);
            for (std::size_t first = 0; first < misses.size(); first += sums.size()) {
                for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += std::min(limit_, misses[first + i]);
            }
            cost = std::accumulate(sums.begin(), sums.end(), 0.0);
        }
        return cost;
    }

    std::size_t length_of(std::size_t block) const {
        return std::min(block_length, pairs_.size() - block * block_length);
    }

    Pairs agreeing(const Matrix& m) const {
        // A branch on each pair would be a guess.
        Pairs inliers(pairs_.size());
        std::size_t count = 0;
        for (std::size_t block = 0; block < blocks_.size(); ++block) {
            const Block misses = misses_of(m, block);
            for (std::size_t i = 0; i < length_of(block); ++i) {
                inliers[count] = pairs_[block * block_length + i];
                count += static_cast<std::size_t>(misses[i] <= limit_);
            }
        }
        inliers.resize(count);
        return inliers;
    }

    void improve(Matrix m, double cost) {
        for (int round = 0; round < 10; ++round) {
            const std::optional<Matrix> next = best_fit(agreeing(m), motion_, false);
            const double next_cost = next ? cost_of(*next, cost) : HUGE_VAL;
            if (next_cost >= cost) break;
            m = *next;
            cost = next_cost;
        }
        if (cost >= least_cost_) return;
        const Pairs inliers = agreeing(m);
        least_cost_ = cost;
        best_ = best_fit(inliers, motion_, true).value_or(m);
        const double share = static_cast<double>(inliers.size()) / static_cast<double>(pairs_.size());
        enough_ = std::log1p(-rule_.confidence) / std::log1p(-std::pow(share, static_cast<int>(motion_) / 2));
    }

    const Pairs& pairs_;
    Motion motion_;
    bool divides_ = motion_ == Motion::homography;
    Consensus rule_;
    double limit_, least_cost_ = HUGE_VAL, enough_ = HUGE_VAL;
    std::optional<Matrix> best_;
    /// The pairs again, with a row for each coordinate, so that their misses are worked out in vectors.
    std::vector<std::array<Block, 4>> blocks_;
};

Pairs pairs_in(std::span<const ConstView> lists, std::size_t least, bool is_exact) {
    const Points from = finite_points_in(lists[0]), to = finite_points_in(lists[1]);
    if (from.size() != to.size())
        refuse("the lists must have one length, but have {} and {} rows", from.size(), to.size());
    if (is_exact ? from.size() != least : from.size() < least)
        refuse("it needs {}{} pairs of points, but has {}", is_exact ? "" : "at least ", least, from.size());
    Pairs pairs(from.size());
    std::ranges::transform(from, to, pairs.begin(), [](Point a, Point b) { return Pair{a, b}; });
    return pairs;
}

}  // namespace

Matrix product_of(const Matrix& left, const Matrix& right) {
    Matrix product{};
    for (int i = 0; i < 9; ++i) {
        for (int k = 0; k < 3; ++k) product[i] += left[i / 3 * 3 + k] * right[3 * k + i % 3];
    }
    return product;
}

std::optional<Matrix> inverse_of(const Matrix& matrix) {
    Matrix adjugate;
    for (int i = 0; i < 9; ++i) {
        const auto at = [&](int down, int across) {
            return matrix[(i % 3 + down) % 3 * 3 + (i / 3 + across) % 3];
        };
        adjugate[i] = at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
    }
    const double determinant = product_of(matrix, adjugate)[0];
    for (double& number : adjugate) number /= determinant;
    return std::isnormal(determinant) ? std::optional(adjugate) : std::nullopt;
}

std::optional<Matrix> keep_agreeing(Pairs& pairs, Motion motion, const Consensus& rule) {
    if (pairs.size() < static_cast<std::size_t>(motion) / 2) return std::nullopt;
    Search search(pairs, motion, rule);
    const std::optional<Matrix> m = search.run();
    std::erase_if(pairs, [&](const Pair& pair) { return !m || !search.agrees(*m, pair); });
    return m;
}

std::vector<Image> fitted(const Image& from, const ImageOrNumbers& to, Motion motion,
                          std::optional<Consensus> consensus, bool is_exact) {
    const Image targets = as_list(to, from);
    const std::int64_t batch = std::max(images_in(from), images_in(targets));
    const std::int64_t rows = motion == Motion::homography ? 3 : 2;
    const auto fit = [=](std::span<const ConstView> lists) {
        const Pairs pairs = pairs_in(lists, static_cast<std::size_t>(motion) / 2, is_exact);
        Search search(pairs, motion, consensus.value_or(Consensus{}));
        const std::optional<Matrix> m = consensus ? search.run() : best_fit(pairs, motion, true);
        if (!m) refuse("the points fix no map, since too many of them lie on one line");
        std::vector<std::uint8_t> mask;
        for (const Pair& pair : pairs) mask.push_back(!consensus || search.agrees(*m, pair) ? 1 : 0);
        return HostResults{bytes_of(std::vector(m->begin(), m->begin() + 3 * rows)), bytes_of(mask)};
    };
    const std::vector<Image> results =
        host_step("fit",
                  {list_per_image("src", from, 2, images_in(from)),
                   list_per_image("to", targets, 2, images_in(targets))},
                  {{Type::f64, {3, rows, 1, batch}}, list_format(Type::u8, 1, batch)}, fit);
    return {results[0], is_exact ? results[1] : joined(results[1])};
}

}  // namespace cloom::vision
