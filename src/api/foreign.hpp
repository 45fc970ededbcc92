#pragma once

#include "api/image.hpp"

// Images in memory objects that a caller made.
namespace cloom::exec {

/// Such memory, and what it holds.
struct Foreign {
    graph::Format format;
    Storage storage;
};

/// Reads an OpenCL image's format. Throws for one that cloom has no type for.
Foreign texture_in(runtime::Buffer texture);

Image import_from(runtime::Context& context, Foreign source);

/// Throws unless the image has the format of the memory that it is to be written to.
void check_fits(const Image& image, const graph::Format& target);

/// Queues the image's work so that its last kernel writes to the target.
void write_into(const Image& image, Foreign target);

/// A lazy copy, which fuses with the steps around it.
Image copy_of(const Image& image);

}  // namespace cloom::exec
