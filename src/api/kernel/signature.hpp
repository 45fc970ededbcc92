#pragma once

#include "backend/opencl/context.hpp"

#include <cloom/types.hpp>

#include <map>
#include <optional>

namespace cloom::kernel {

/// A C type that is a number, or a vector of numbers.
struct Element {
    Type type;
    /// `ulong`, which no image has; `type` is then `i64`.
    bool is_ulong = false;
    int lanes = 1;

    /// A vector of 3 takes the room of 4.
    int stored_lanes() const { return lanes == 3 ? 4 : lanes; }
    std::size_t bytes() const { return size_of(type) * static_cast<std::size_t>(stored_lanes()); }
};

/// One argument in a kernel's signature.
struct Parameter {
    enum class Kind { value, buffer, local, image };
    Kind kind = Kind::value;
    /// The kernel cannot write to it.
    bool read_only = false;
    std::string name;
    /// As the kernel spells it, without the star.
    std::string type_name;
    /// Empty for a structure, an image or any other type that cloom cannot check.
    std::optional<Element> element;

    /// Such as "float* out".
    std::string declaration() const;
};

using Signatures = std::map<std::string, std::vector<Parameter>>;

/// The signatures of a program just built from source, as text. Drivers need not know them for a binary.
std::string describe_kernels(cl_program program);

/// Reads that text. `source` gives the meaning of a `typedef`.
Signatures read_signatures(std::string_view description, std::string_view source);

}  // namespace cloom::kernel
