// `tune`: tries each knob's values in turn, on jobs that cover the schedules, and keeps what is clearly
// faster.

#include "base/fail.hpp"
#include "detail/devices.hpp"
#include "job.hpp"
#include "progress.hpp"
#include "samples.hpp"
#include "timing.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <random>

namespace cloom::cli {
namespace {

class Tuner {
public:
    explicit Tuner(int side) : picture_(noise(side)) {
        for (const char* text : {"gray | gaussian_blur(5) | sobel_magnitude", "box_blur(7)",
                                 "gray | erode(5)", "warp_affine([0.9, 0.3, 0, -0.3, 0.9, 0])"})
            jobs_.emplace_back(text);
    }

    /// How many times as fast the second is, as a geometric mean.
    double gain(const Tuning& held, const Tuning& tried, int repeats) const {
        double logarithms = 0;
        for (const Pipeline& job : jobs_) {
            if (HostImage(result(job, held)).bytes != HostImage(result(job, tried)).bytes)
                fail("the driver gives other pixels with {}, so nothing is stored", to_text(tried));
            const auto time = [&](const Tuning& tuning) {
                return median_microseconds(1, [&] { evaluate({result(job, tuning)}); });
            };
            std::vector<double> ratios(static_cast<std::size_t>(repeats));
            for (double& ratio : ratios) ratio = time(held) / time(tried);
            logarithms += std::log(median(ratios));
        }
        return std::exp(logarithms / static_cast<double>(jobs_.size()));
    }

private:
    static Image noise(int side) {
        std::vector<std::uint8_t> bytes(static_cast<std::size_t>(3 * side) * side);
        std::ranges::generate(bytes, [random = std::minstd_rand(side)]() mutable {
            return static_cast<std::uint8_t>(random());
        });
        return Image(ConstView{bytes.data(), Type::u8, {side, side, 3}});
    }

    Image result(const Pipeline& job, const Tuning& tuning) const {
        detail::try_tuning(picture_.device(), tuning);
        return job(picture_);
    }

    Image picture_;
    std::vector<Pipeline> jobs_;
};

}  // namespace

void tune(const Options& options) {
    constexpr double least_gain = 1.03;
    select_device(options);
    const Device device;
    const DeviceInfo& info = device.info();
    const auto [is_cpu, tabled, current] = detail::tuning_state(device);
    Tuning best = tabled;
    // Storing first finds a cache that cannot be written before the minutes are spent.
    detail::keep_tuning(device, options.reset ? tabled : current);
    if (options.reset) return fmt::print("{} has its default tuning again\n", info.name);

    const Tuner tuner(options.side);
    Progress progress(static_cast<std::size_t>(std::ranges::count(knobs(), is_cpu, &Knob::is_for_cpu)),
                      "knobs");
    for (const Knob& knob : knobs()) {
        if (knob.is_for_cpu != is_cpu) continue;
        for (const int value : knob.values) {
            Tuning tried = best;
            tried.*knob.member = value;
            if (value != tabled.*knob.member && tuner.gain(best, tried, options.repeats) > least_gain)
                best = tried;
        }
        progress.print(stdout, fmt::format("{}={}  (of {})\n", knob.name, best.*knob.member,
                                           fmt::join(knob.values, ", ")));
        progress.advance();
    }
    const double gain = tuner.gain(tabled, best, options.repeats);
    detail::keep_tuning(device, best);
    progress.print(stdout,
                   fmt::format("Stored for {}: {:.2f} times as fast as its default\n", info.name, gain));
}

}  // namespace cloom::cli
