#include "base/tuning.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace cloom {

std::span<const Knob> knobs() {
    static constexpr std::array all{
        Knob{"pairs", &Tuning::pairs, false, {0, 1, 2}},
        Knob{"widest_patch", &Tuning::widest_patch, false, {4, 8, 16}},
        Knob{"patch_registers", &Tuning::patch_registers, false, {60, 90, 120}},
        Knob{"rows_at_once", &Tuning::rows_at_once, false, {0, 2, 3}},
        Knob{"rows_ahead", &Tuning::rows_ahead, false, {0, 2, 4}},
        Knob{"group_size", &Tuning::group_size, false, {64, 128, 256}},
        Knob{"patches_per_unit", &Tuning::patches_per_unit, false, {1024, 2048, 4096}},
        Knob{"tallest_patch", &Tuning::tallest_patch, false, {9, 18, 32}},
        Knob{"tiled_kilopixels", &Tuning::tiled_kilopixels, false, {0, 20, 80}},
        Knob{"gather_rows", &Tuning::gather_rows, false, {1, 4, 8}},
        Knob{"gather_stack", &Tuning::gather_stack, false, {2, 4, 8}},
        Knob{"gather_width", &Tuning::gather_width, false, {1, 4, 8}},
        Knob{"ring_kilobytes", &Tuning::ring_kilobytes, true, {16, 32, 128}},
        Knob{"strips_per_unit", &Tuning::strips_per_unit, true, {2, 8, 32}},
        Knob{"gather_lanes", &Tuning::gather_lanes, true, {1, 8, 16}},
        Knob{"pair_bytes", &Tuning::pair_bytes, true, {0, 4, 8}}};
    return all;
}

std::string to_text(const Tuning& tuning) {
    std::string text;
    for (const Knob& knob : knobs())
        text += fmt::format("{}{}={}", text.empty() ? "" : ",", knob.name, tuning.*knob.member);
    return text;
}

Tuning with_settings(Tuning tuning, std::string_view text) {
    for (const std::string& setting : split(text, ',')) {
        bool is_known = false;
        for (const Knob& knob : knobs()) {
            for (const int value : knob.values) {
                if (setting != fmt::format("{}={}", knob.name, value)) continue;
                tuning.*knob.member = value;
                is_known = true;
            }
        }
        if (!is_known) refuse("'{}' is no setting of the tuning; 'cloom tune' lists them", setting);
    }
    return tuning;
}

}  // namespace cloom
