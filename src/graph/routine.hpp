#pragma once

#include "graph/call.hpp"

#include <concepts>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>

// A routine is a step that the compiler does not look into: whole kernels, or a function on the host. It
// declares its arrays and launches, so it is planned, pooled and explained like any other step.
namespace cloom::runtime {
class Kernel;
}

namespace cloom::graph {

/// A number of rows, work-items or reads, which may follow a list whose room is known only when it runs.
struct Length {
    template <class Number>
        requires std::is_arithmetic_v<Number>
    Length(Number number) : factor(static_cast<double>(number)) {}

    double factor;
    /// The array whose rows multiply the factor; -1 for none.
    int array = -1;
};

/// An input, a result or scratch memory of a routine.
struct Array {
    Format format;
    /// Its slot in the call; -1 for scratch.
    int slot = -1;
    bool is_input = false;
    /// Where the format has no height: the rows of each image, or those that a list first has room for.
    Length rows = 0;
    bool starts_as_zeros = false;
    /// The input that it starts as a copy of; -1 for none.
    int starts_as = -1;
    /// The kernels reach it through `LOAD` or `STORE` alone, so point steps may fuse into those.
    bool fuses = false;
    /// What its kernels or messages call it.
    std::string name = {};
    /// For a list that holds no rows: the error that an entry in it stands for.
    std::string refusal = {};

    // For a user's kernel:
    /// Its rows have no gaps.
    bool is_packed = false;
    /// An input that the kernel could write to.
    bool needs_copy = false;
    /// The `cl_channel_type` of the OpenCL image that stands in for it; 0 for a buffer.
    unsigned texel_type = 0;

    // For check mode:
    std::size_t element_bytes = 0;
    /// The bytes after it that must stay as they are.
    std::size_t guard_bytes = 4096;
    /// The kernel must write each of its channels.
    bool must_be_written = false;
};

struct LaunchArgument {
    enum class Kind : char { array, local, integer, real, size, bytes };

    Kind kind = Kind::bytes;
    /// An index into `Routine::arrays`, or the bytes of local memory.
    std::size_t subject = 0;
    std::string bytes = {};
    /// What messages call it.
    std::string name = {};
};

/// A launch's work-items for each image of the batch. They are rounded up to whole work-groups.
struct Grid {
    Grid(Length across, Length down, Length reads = 1) : columns(across), rows(down), taps(reads) {}
    template <std::same_as<Size> S>
    Grid(S size, Length reads = 1) : Grid(size.width, size.height, reads) {}

    Length columns;
    Length rows;
    /// What one work-item reads. Long work is queued in pieces, so that a display's watchdog does not fire.
    Length taps;
    /// If it is not 0, `columns` counts work-groups, each a row of so many work-items or as many as fit.
    int group = 0;
    /// The kernel was compiled for exactly that many.
    bool is_group_fixed = false;
};

struct KernelLaunch {
    std::string entry;
    std::vector<LaunchArgument> arguments;
    Grid grid = Size(1);
    /// A user's kernel has these in place of the grid.
    std::vector<std::size_t> range = {};
    std::vector<std::size_t> group = {};
};

/// The samples of each result of a host step, row after row.
using HostResults = std::vector<std::vector<std::byte>>;
/// It gets the inputs for one image of the batch.
using HostFunction = std::function<HostResults(std::span<const ConstView> inputs)>;

/// The rows that a routine works on together. The fused result's rows from `i * step` up to `(i + 1) * step`
/// depend only on `span` rows of the fused inputs, from `i * step` on.
struct RowBlocks {
    int step = 1;
    int span = 1;
};

struct Routine {
    std::vector<Array> arrays;
    std::int64_t batch = 1;
    /// Set if its fused arrays may lie in bands.
    std::optional<RowBlocks> row_blocks;
    /// Its kernels load each pixel about once, so a step that moves pixels costs no more inside them.
    bool loads_once = false;
    /// They load along the rows, and each row several times unless `loads_once` is set.
    bool loads_rows = false;
    /// If it is not 0, the routine is a window of this radius on its fused inputs, wherever a pixel lies.
    int window_radius = 0;
    /// Each pixel of its first result depends only on that pixel of the fused inputs, wherever it lies.
    bool is_pointwise = false;
    /// If it is not 0, its kernels also load and store their fused arrays so many pixels at a time.
    int run = 0;

    /// OpenCL C that lasts as long as the process, and the `#define` lines that go before it.
    std::vector<std::string_view> sources;
    std::string defines;
    std::vector<KernelLaunch> launches;
    /// A user's kernel, which is built already.
    std::shared_ptr<const runtime::Kernel> built;

    /// Set for a host step.
    HostFunction host;
    std::string host_name;

    /// For each array, the rows that it needed when it last outgrew its room. It belongs to the engine's
    /// lock.
    mutable std::vector<std::int64_t> room;

    bool needs_program() const { return !built && !launches.empty(); }
    /// The first launch of each function that it calls.
    std::vector<const KernelLaunch*> entries() const;
    /// Whether the array in a slot `fuses`, and whether any does.
    bool fuses(int slot) const;
    bool fuses_any() const;
};

/// A call with a slot for each input, in order, and then one for each of the arrays `results`.
Call call_of(Routine routine, std::span<const int> results);

/// Adds to `key` all that the routine's program depends on.
void append_program(std::string& key, const Routine& routine);

}  // namespace cloom::graph
