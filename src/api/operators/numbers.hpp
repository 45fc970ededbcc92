#pragma once

#include "graph/call.hpp"

#include <cloom/operator.hpp>

// An input such as the second of `add` takes numbers, or a statistic, in place of an image. They become an
// image of their own, from a stage that fuses with its reader and so never reaches memory.
namespace cloom::exec {

/// Whether the value stands for numbers beside the operator's first image. Throws if it is an image that
/// does not go with the first.
bool stands_for_numbers(const opdef::Slot& slot, const Value* value, const Image& first);

/// The image that such a value makes. `call` is bound with the first image in its place.
Image spread_over(const Image& first, const Value* value, const graph::Call& call, int slot);

}  // namespace cloom::exec
