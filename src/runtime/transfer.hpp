#pragma once

#include "runtime/context.hpp"

#include <cloom/types.hpp>

#include <functional>

namespace cloom::runtime {

// Each returns once the host memory is free to change. `pitch` is the buffer's.

void upload(Context& context, const ConstView& source, const Buffer& target, std::size_t pitch);
void download(Context& context, const Buffer& source, std::size_t pitch, const View& target);

/// Lets `write` fill the first `bytes` of a buffer in place.
void write_mapped(Context& context, const Buffer& target, std::size_t bytes,
                  const std::function<void(void*)>& write);

/// Queues the clearing of a buffer's first `bytes`, which are a multiple of 4.
void clear(Context& context, const Buffer& target, std::size_t bytes);

}  // namespace cloom::runtime
