#pragma once

#include <complex>
#include <cstdint>
#include <vector>

// The tables that steer the kernel in transform.cl. They are worked out on the host, in double precision.
namespace cloom::composite {

/// The longest line that a transform takes.
inline constexpr std::int64_t longest_transform = 1 << 24;

/// The least number from `size` on that has no prime factor but 2, 3 and 5.
std::int64_t next_smooth_size(std::int64_t size);

class FftPlan {
public:
    using Factor = std::complex<double>;

    /// A real line of even length is transformed as half as many complex points. `merges_stages` allows the
    /// radices 9 and 15, for a GPU, which waits for its memory in each stage.
    FftPlan(int length, bool is_real, bool merges_stages);

    /// The points that the stages run on. They are more than the line's own if it `uses_chirp`.
    int padded() const { return header_.padded; }
    /// The length has a prime factor over 13, so it takes Bluestein's method.
    bool uses_chirp() const { return header_.padded != header_.points; }
    /// Bit r is set if the kernel needs stages of radix r. The large ones take long to build and many
    /// registers, so they are there only if the plan has them; 7, 11 and 13 come together.
    unsigned radices() const;

    /// Adds what turns the spectrum of a shuffled line into its cosine transform, or turns that back.
    void add_cosines(bool is_inverse);
    /// Has the kernel store the points as they lie in its workspace.
    void keep_order();
    /// An inverse conjugates what it loads, if that is complex, and what it stores.
    void set_scales(double scale, bool conjugates_input, bool conjugates_result);

    std::vector<int> integers() const;
    const std::vector<Factor>& factors() const { return factors_; }

private:
    /// The last four are where those tables start among the factors.
    struct Header {
        int points = 0, padded = 0, stage_count = 0;
        int untangling = 0, cosines = 0, chirp = 0, chirp_spectrum = 0;
    };

    /// It splits blocks of `radix * stride` points into `radix` blocks. Its factors are the roots of unity of
    /// its radix, and then `stride` twiddles for each of its outputs but the first.
    struct Stage {
        int radix, stride, first_factor;
    };

    int next_factor() const { return static_cast<int>(factors_.size()); }
    void add_stages(bool merges_stages);
    void add_chirp();
    /// What the kernel's stages make of the points.
    std::vector<Factor> transformed(std::vector<Factor> points) const;

    int length_;
    Header header_;
    std::vector<Stage> stages_;
    std::vector<int> places_;
    std::vector<Factor> factors_;
};

}  // namespace cloom::composite
