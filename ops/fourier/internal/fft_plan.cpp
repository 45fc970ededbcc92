#include "fourier/internal/fft_plan.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <numeric>
#include <optional>

namespace cloom::composite {
namespace {

constexpr int largest_radix = 15;

/// A clockwise turn by `part / whole` of the circle. Quarter turns are exact.
FftPlan::Factor unit_root(std::int64_t part, std::int64_t whole) {
    const std::int64_t quarters = 4 * (part % whole);
    const double angle =
        std::numbers::pi / 2 * static_cast<double>(quarters % whole) / static_cast<double>(whole);
    FftPlan::Factor root(std::cos(angle), -std::sin(angle));
    for (std::int64_t i = 0; i < quarters / whole; ++i) root = {root.imag(), -root.real()};
    return root;
}

/// The radices whose product is `count`; nothing if it has a larger prime factor. The odd ones come last,
/// where the strides are short, since an odd step meets all the banks of a GPU's local memory.
std::optional<std::vector<int>> radices_of(int count, bool merges_stages = false) {
    std::vector<int> radices;
    for (const int radix : {8, 4, 2, largest_radix, 13, 11, 9, 7, 5, 3}) {
        if (radix > 3 && radix % 3 == 0 && !merges_stages) continue;
        // Two stages of 4 cost less than one of 8 and one of 2.
        for (; count % radix == 0 && (radix != 8 || count % 32 != 16); count /= radix)
            radices.push_back(radix);
    }
    return count == 1 ? std::optional(radices) : std::nullopt;
}

}  // namespace

std::int64_t next_smooth_size(std::int64_t size) {
    std::int64_t best = INT64_MAX;
    for (std::int64_t fives = 1; fives < best; fives *= 5) {
        for (std::int64_t odd = fives; odd < best; odd *= 3) {
            std::int64_t candidate = odd;
            while (candidate < size) candidate *= 2;
            best = std::min(best, candidate);
        }
    }
    return best;
}

FftPlan::FftPlan(int length, bool is_real, bool merges_stages) : length_(length), factors_(2, {1, 1}) {
    const int points = header_.points = is_real && length % 2 == 0 ? length / 2 : length;
    header_.padded = radices_of(points) ? points : static_cast<int>(next_smooth_size(2 * points - 1));
    add_stages(merges_stages);
    // The point after the last holds the highest frequency of a real line.
    places_.resize(static_cast<std::size_t>(points) + 1);
    keep_order();
    if (uses_chirp()) add_chirp();
    for (int frequency = 0; frequency < points && !uses_chirp(); ++frequency) {
        int rest = frequency, place = 0;
        for (const Stage& stage : stages_) {
            place += rest % stage.radix * stage.stride;
            rest /= stage.radix;
        }
        places_[frequency] = place;
    }
    header_.untangling = next_factor();
    for (int k = 0; points < length && k <= points / 2; ++k)
        factors_.push_back((1.0 - Factor(0, 1) * unit_root(k, length)) / 2.0);
}

void FftPlan::add_stages(bool merges_stages) {
    int block = header_.padded;
    const std::vector<int> radices = radices_of(block, merges_stages).value();
    for (const int radix : radices) {
        const int stride = block / radix;
        stages_.push_back({radix, stride, next_factor()});
        for (int k = 0; k < radix; ++k) factors_.push_back(unit_root(k, radix));
        for (int k = 1; k < radix; ++k) {
            for (int j = 0; j < stride; ++j) factors_.push_back(unit_root(j * k, block));
        }
        block = stride;
    }
    header_.stage_count = static_cast<int>(stages_.size());
}

void FftPlan::add_chirp() {
    const int padded = header_.padded;
    std::vector<Factor> wrapped(static_cast<std::size_t>(padded));
    header_.chirp = next_factor();
    for (int j = 0; j < header_.points; ++j) {
        factors_.push_back(unit_root(std::int64_t{j} * j, 2 * header_.points));
        wrapped[j] = wrapped[(padded - j) % padded] = std::conj(factors_.back());
    }
    // The kernel transforms back by transforming the conjugate forward.
    header_.chirp_spectrum = next_factor();
    for (const Factor& point : transformed(std::move(wrapped)))
        factors_.push_back(std::conj(point) / static_cast<double>(padded));
}

std::vector<FftPlan::Factor> FftPlan::transformed(std::vector<Factor> points) const {
    for (const auto& [radix, stride, first_factor] : stages_) {
        const Factor* const roots = &factors_[first_factor];
        for (int butterfly = 0; butterfly < header_.padded / radix; ++butterfly) {
            const int offset = butterfly % stride;
            Factor* const first = &points[radix * (butterfly - offset) + offset];
            std::array<Factor, largest_radix> sums{};
            for (int k = 0; k < radix; ++k) {
                for (int j = 0; j < radix; ++j) sums.at(k) += first[j * stride] * roots[j * k % radix];
            }
            for (int k = 0; k < radix; ++k)
                first[k * stride] = k == 0 ? sums[0] : sums.at(k) * roots[radix + (k - 1) * stride + offset];
        }
    }
    return points;
}

unsigned FftPlan::radices() const {
    constexpr unsigned usual = 1U << 2U | 1U << 3U | 1U << 4U | 1U << 5U | 1U << 8U,
                       rare = 1U << 7U | 1U << 11U | 1U << 13U, merged = 1U << 9U | 1U << 15U;
    unsigned own = 0;
    for (const Stage& stage : stages_) own |= 1U << static_cast<unsigned>(stage.radix);
    return usual | ((own & rare) != 0 ? rare : 0) | (own & merged);
}

void FftPlan::add_cosines(bool is_inverse) {
    header_.cosines = next_factor();
    for (int k = 0; k <= length_ / 2; ++k) {
        const double norm = std::sqrt((k == 0 ? 1.0 : 2.0) / length_);
        // The middle coefficient is both parts of its point, but is loaded as the real part alone.
        const Factor turn =
            is_inverse && 2 * k == length_ ? std::numbers::sqrt2 : unit_root(k, 4 * std::int64_t{length_});
        factors_.push_back(turn * (is_inverse ? 1 / (norm * length_) : norm));
    }
}

void FftPlan::keep_order() {
    std::iota(places_.begin(), places_.end(), 0);
}

void FftPlan::set_scales(double scale, bool conjugates_input, bool conjugates_result) {
    factors_[0] = {1, conjugates_input ? -1.0 : 1.0};
    factors_[1] = {scale, conjugates_result ? -scale : scale};
}

std::vector<int> FftPlan::integers() const {
    std::vector<int> all{header_.points,  header_.padded, header_.stage_count,   header_.untangling,
                         header_.cosines, header_.chirp,  header_.chirp_spectrum};
    for (const Stage& stage : stages_) all.insert(all.end(), {stage.radix, stage.stride, stage.first_factor});
    all.insert(all.end(), places_.begin(), places_.end());
    return all;
}

}  // namespace cloom::composite
