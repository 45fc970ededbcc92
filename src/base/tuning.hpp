#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

namespace cloom {

/// Choices that change speed, and never a result. These defaults are for a device that nobody has measured.
struct Tuning {
    // On a GPU:
    int group_size = 128;
    /// Patches grow taller, up to a limit, while each compute unit still gets so many.
    int patches_per_unit = 1024;
    int tallest_patch = 32;
    int widest_patch = 8;
    /// A patch is narrower where a wide one would take more registers.
    int patch_registers = 120;
    /// Rows that a patch computes in one turn, in a second loop for those that need no border; 0 for no such
    /// loop.
    int rows_at_once = 0;
    /// A patch asks the cache for the row so far ahead.
    int rows_ahead = 0;
    /// 1 works on two samples a register for sums, and 2 for extremes and medians too.
    int pairs = 1;
    /// Small windows run in tiles while a picture has at most so many thousand pixels for each compute unit.
    /// With 0, not even large windows do.
    int tiled_kilopixels = 20;
    /// Rows for each work-item of a gather, and the rows over which neighbouring work-items spread if it
    /// turns the picture.
    int gather_rows = 4;
    int gather_stack = 2;
    /// Neighbours in a row that it computes, on a large picture.
    int gather_width = 4;

    // On a CPU:
    /// What a strip's lines may take of the first cache.
    int ring_kilobytes = 32;
    int strips_per_unit = 8;
    /// Pixels that a gather computes in the lanes of a vector.
    int gather_lanes = 16;
    /// A gather loads two neighbouring pixels as one word if they take at most so many bytes.
    int pair_bytes = 8;
};

/// One member of `Tuning`, and the values worth trying.
struct Knob {
    std::string_view name;
    int Tuning::* member;
    bool is_for_cpu;
    std::array<int, 3> values;
};

std::span<const Knob> knobs();

/// The same as "name=value,name=value".
std::string to_text(const Tuning& tuning);

/// Changes what such a text lists. Throws for a name or a value that no knob has.
Tuning with_settings(Tuning tuning, std::string_view text);

}  // namespace cloom
