#pragma once

#include <cloom/operator.hpp>

#include <cstddef>
#include <filesystem>

namespace cloom {

namespace kernel {
struct Program;
}

/// A new image for a kernel to write. It starts as zeros.
struct Output {
    Type type = Type::u8;
    Shape shape;

    /// One with the type and the shape of an image.
    static Output like(const Image& image) { return {image.type(), image.shape()}; }
};

/// A copy of an image, for a kernel to change in place.
struct InOut {
    Image image;
};

/// Memory for a `local` pointer.
struct Local {
    /// In elements of the type that the kernel declares.
    std::size_t count = 0;
};

/// One argument of a kernel. A `List` is a vector such as `float4`, and bytes are a structure.
struct KernelArgument {
    using Variant = std::variant<std::int64_t, std::uint64_t, double, List, std::vector<std::byte>, Image,
                                 Output, InOut, Local>;

    /// From a number, or from any other of the kinds in `Variant`.
    template <class T>
        requires std::is_arithmetic_v<T>
    KernelArgument(T number)
        : value(std::in_place_index < std::is_floating_point_v<T> ? 2
                : std::is_unsigned_v<T>                           ? 1
                                                                  : 0 >,
                number) {}

    template <class T>
        requires(!std::is_arithmetic_v<T> && std::is_constructible_v<Variant, T>)
    KernelArgument(T other) : value(std::move(other)) {}

    Variant value;
};

/// How a kernel is built.
struct KernelOptions {
    /// For the driver's compiler, such as "-D RADIUS=3".
    std::string build_options = {};
    /// The default device if empty.
    std::optional<Device> device = {};
};

/// How a kernel is run.
struct LaunchOptions {
    /// Work-items along each of 1 to 3 axes. If empty, there is one for each pixel of the first result.
    std::vector<std::size_t> range = {};
    /// The work-group size, for a kernel that depends on it. If empty, cloom chooses one that divides the
    /// range.
    std::vector<std::size_t> group = {};
    /// Runs slowly, and throws if the kernel writes past a buffer's end, writes to an input, or never writes
    /// a channel of an `Output`.
    bool check = false;
};

/// An ordinary OpenCL `__kernel`. It sees an image as a buffer of rows with no gaps, or as an `image2d_t`.
class CLOOM_API Kernel {
public:
    /// Builds the source. `name` may be empty if it has one kernel.
    static Kernel from_source(std::string_view source, std::string_view name = "",
                              const KernelOptions& options = {});
    /// The same for source in a file.
    static Kernel from_file(const std::filesystem::path& path, std::string_view name = "",
                            const KernelOptions& options = {});

    /// The device that it was built for.
    Device device() const;

    /// Checks the arguments against the signature and queues the kernel. Gives an image for each `Output` and
    /// `InOut`, in order; reading one waits for the kernel.
    std::vector<Image> run(const std::vector<KernelArgument>& arguments,
                           const LaunchOptions& options = {}) const;

private:
    explicit Kernel(std::shared_ptr<kernel::Program> program) : program_(std::move(program)) {}

    std::shared_ptr<kernel::Program> program_;
};

}  // namespace cloom
