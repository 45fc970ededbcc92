#pragma once

#include "api/operators/builtins.hpp"
#include "base/fail.hpp"
#include "base/shape.hpp"
#include "vision_composites.hpp"

#include <cloom/cloom.hpp>

namespace cloom::vision {

// The build generates both.
std::span<const exec::Builtin> builtins();
std::string_view fixed_source(std::string_view name);

/// A kernel's work-items. They are rounded up to whole groups, so the kernel checks its place.
struct Grid {
    Size items;
    /// What one of them reads. Long work is queued in pieces, so that a display's watchdog does not fire.
    double taps = 1;
    /// If not 0, a group is one row of exactly so many.
    int group = 0;
};

/// The kernels of one file, for one device. An image is passed as `IN` or `OUT`: see prelude.cl.
class Kernels {
public:
    Kernels(const Device& device, std::string_view file, const std::string& options = "");

    template <class... Arguments>
    void run(const char* name, const Grid& grid, const Arguments&... arguments) const {
        queue(name, grid, {Argument(arguments)...});
    }

    /// The most work-items, up to `wanted`, in a group of this kernel.
    int largest_group(const char* name, int wanted) const;

    /// Memory for a kernel to write.
    Image blank(Type type, Size size, int channels = 1) const;
    Image zeros(Type type, Size size, int channels = 1) const;

private:
    struct Program;
    using Argument = std::variant<Image, int, double, Size>;

    void queue(const char* name, const Grid& grid, std::vector<Argument> arguments) const;

    Device device_;
    std::shared_ptr<Program> program_;
};

/// The operator in a file, which fuses like any other.
Operator operator_in(std::string_view file);

/// The size of one picture. Throws for a batch, and past the limits that the kernels' indices have.
Size size_of_picture(const char* name, const Image& picture);
/// Throws unless the second picture has the size and the channels of the first.
void check_alike(const Image& first, const char* name, const Image& second);

}  // namespace cloom::vision

namespace cloom::composite {
using namespace vision;
}
