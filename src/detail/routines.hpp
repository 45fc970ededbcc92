#pragma once

#include "base/device_limits.hpp"
#include "cloom/image.hpp"
#include "graph/routine.hpp"

#include <cstring>

// How a composite adds a step that no scalar function can be. Both kinds are lazy and take batches.
namespace cloom::detail {

using graph::Grid;
using graph::HostResults;
using graph::Length;

/// The type and the shape. Unlike `Image::shape`, it never computes a counted list, whose height it gives as
/// 0.
CLOOM_API const graph::Format& format_of(const Image& image);

/// Whether the image's work is queued or done.
CLOOM_API bool is_computed(const Image& image);

/// A list of so many columns for each image of a batch, whose rows are counted when it is computed.
CLOOM_API graph::Format list_format(Type type, std::int64_t columns, std::int64_t batch);

/// One array of a `WholeKernel`.
struct Array {
    int index;

    /// The rows that it has room for, times a factor.
    Length rows(double factor = 1) const {
        Length length = factor;
        length.array = index;
        return length;
    }
};

/// Local memory, as an argument.
struct LocalBytes {
    std::size_t count;
};

/// `across` by `down` work-groups, each a row of `size` work-items, or of fewer if the kernel allows no more.
inline Grid work_groups(Length across, Length down, int size, Length taps = 1) {
    Grid grid(across, down, taps);
    grid.group = size;
    return grid;
}

/// The launch of a kernel that goes through tiles with `FOR_OWN_TILES`, and the argument for its `WORKSPACE`.
struct Workspace {
    Grid grid;
    graph::LaunchArgument memory;
};

inline bool is_on_a_cpu(const Image& image) {
    return image.device().info().type == "cpu";
}

/// What a composite may choose its kernels by. `is_cpu` says whether the device takes a CPU's schedules.
CLOOM_API DeviceLimits limits_for(const Image& image);

/// Throws if an array of this format would need bands on the device of `like`.
CLOOM_API void need_one_buffer(const graph::Format& format, const Image& like);

/// One of the core's files of fixed OpenCL C, such as "patches.cl".
CLOOM_API std::string_view core_source(std::string_view name);

/// Declares a node of whole kernels: its arrays, its launches, and then its results.
/// src/lower/schedules/routine.cl has the macros that the kernels are written in. Each launch runs once for
/// each image of the batch, and an input of one image serves them all.
class CLOOM_API WholeKernel {
public:
    /// It takes the device and the batch of `like`. `defines` has a `NAME=VALUE` for each macro, with blanks
    /// between.
    WholeKernel(const Image& like, std::vector<std::string_view> sources, std::string_view defines = "");

    std::int64_t batch() const { return routine_.batch; }
    /// A node of one image sees all the rows of a batch as those of one array. Likewise, each image of a node
    /// that makes a tensor of NCHW sees its own planes.
    void set_batch(std::int64_t images) { routine_.batch = images; }
    /// Lets its fused arrays be larger than one buffer.
    void allow_bands(graph::RowBlocks blocks) { routine_.row_blocks = blocks; }
    /// Says that the kernels load each pixel about once, which lets padding and cropping fuse into `LOAD`
    /// too.
    void loads_once() { routine_.loads_once = true; }
    /// The same, and that they do so in plain loops along the rows, which a CPU runs in vectors.
    void loads_rows() { routine_.loads_once = routine_.loads_rows = true; }
    /// Says that they load each row several times in such loops, so the steps before them run apart.
    void reloads_rows() { routine_.loads_rows = true; }
    /// Says that they only compute a window on the fused inputs, so that a picture may be split into chunks.
    void is_a_window(int radius) { routine_.window_radius = radius; }
    /// Likewise for point steps. It holds for the first result, so using any other still forbids chunks.
    void is_pointwise() { routine_.is_pointwise = true; }
    /// Gives the kernels `LOAD_RUN` and `STORE_RUN`, for 4 or 8 pixels. It does not go with `loads_once`.
    void move_runs_of(int pixels) { routine_.run = pixels; }
    /// Adds more macros, written as for the constructor.
    void define(std::string_view defines);

    Array input(const Image& image);
    Array blank(Type type, Size size, int channels = 1);
    Array blank(const graph::Format& format);
    Array zeros(Type type, Size size, int channels = 1);
    /// An array of one axis for each image, as a reduction gives.
    Array statistic(Type type, std::int64_t count, bool starts_as_zeros = false);
    Array copy_of(const Image& image);
    /// An input that the kernels reach through `LOAD`, so that the point steps before it fuse. Either all
    /// such inputs have the node's batch, or each is one image.
    Array fused_input(std::string name, const Image& image);
    /// The same for the first result, with `STORE` and the point steps after it.
    Array fused_result(std::string name, Type type, Size size, int channels = 1);
    Array fused_result(std::string name, const graph::Format& format);
    /// So many bytes for each of the work-groups that share the tiles: in local memory if that holds them,
    /// and else in a buffer. `taps` is what one work-item reads for a tile. A node has one workspace.
    Workspace workspace(std::int64_t tiles, int group_size, std::size_t bytes, double taps);
    /// Scratch memory with as many rows as a list has room for.
    Array scratch(Type type, std::int64_t columns, Length rows);
    /// A counted list. `room` is a first guess: a list that outgrows it is computed again.
    Array list(Type type, std::int64_t columns, Length room, bool starts_as_zeros = false);
    /// A list with as many rows as another. It is counted only if that one is, since a count costs a wait.
    Array list_like(Type type, std::int64_t columns, Array other);
    /// One list for the whole batch, whose last column names each row's image.
    Array joined_list(Type type, std::int64_t columns, Length room);
    /// A list that holds nothing. If a kernel appends to it, the evaluation throws this message.
    Array refusal(std::string message);

    /// Passes a number, a `Size`, `LocalBytes`, an `Array`, or an `Image` as an input.
    template <class... Arguments>
    void launch(std::string entry, const Grid& grid, const Arguments&... arguments) {
        routine_.launches.push_back({std::move(entry), {pass(arguments)...}, grid});
    }

    /// Makes the node. Arrays that are not listed are scratch memory.
    std::vector<Image> finish(const std::vector<Array>& results);
    Image finish(Array result) { return finish(std::vector{result}).front(); }

private:
    Array add(graph::Array array);
    graph::LaunchArgument pass(const Image& image) { return pass(input(image)); }
    static graph::LaunchArgument pass(const graph::LaunchArgument& argument) { return argument; }
    static graph::LaunchArgument pass(Array array);
    static graph::LaunchArgument pass(LocalBytes bytes);
    static graph::LaunchArgument pass(int number);
    static graph::LaunchArgument pass(double number);
    static graph::LaunchArgument pass(Size size);

    Device device_;
    unsigned batch_axis_;
    graph::Routine routine_;
    /// As they were given, with the array that stands for each.
    std::vector<std::pair<Image, Array>> inputs_;
};

/// A node for work that is serial by nature. The inputs are brought to the host, and `function` runs for each
/// image of the batch. It may run any number of times, so it must hold no image.
CLOOM_API std::vector<Image> host_step(std::string name, const std::vector<Image>& inputs,
                                       const std::vector<graph::Format>& results,
                                       graph::HostFunction function);

/// A row of a host step's input.
template <class T>
const T* row_of(const ConstView& view, std::int64_t row) {
    return reinterpret_cast<const T*>(static_cast<const char*>(view.data) +
                                      static_cast<std::size_t>(row) * view.pitch());
}

/// The start of each row.
template <class T>
std::vector<T> rows_in(const ConstView& view) {
    std::vector<T> rows(static_cast<std::size_t>(view.shape.height));
    for (std::int64_t row = 0; row < view.shape.height; ++row)
        std::memcpy(&rows[static_cast<std::size_t>(row)], row_of<char>(view, row), sizeof(T));
    return rows;
}

/// Samples as a host step's result.
template <class T>
std::vector<std::byte> bytes_of(const std::vector<T>& samples) {
    const auto bytes = std::as_bytes(std::span(samples));
    return {bytes.begin(), bytes.end()};
}

}  // namespace cloom::detail
