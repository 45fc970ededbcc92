#pragma once

#include "api/image.hpp"

#include <functional>

// Checking arguments and working out a composite's tables takes longer than a small kernel, and a video asks
// for the same on every frame. So the nodes that a user's call made are noted, and made again from the notes.
namespace cloom::exec {

/// Gives the results of `op`. `expand` checks the call and makes its nodes with `add_node`; it is
/// skipped if the same call was made lately on images of the same formats.
std::vector<Image> remember(const opdef::Definition& op, const std::vector<Argument>& arguments,
                            const std::function<std::vector<Image>()>& expand);

/// Whether this thread is inside `remember`: a call is then a composite's, not the user's.
bool is_expanding();

/// Expands a composite's call. What it does to the grid of pixels says nothing of the composite's result.
std::vector<Image> expand_within(const std::function<std::vector<Image>()>& expand);

/// Tells `remember`, if this thread is inside it, that the call depends on more than formats.
void forget_expansion();

/// Says that the call being expanded has chosen its kernels by the schedules that the device prefers. It is
/// expanded anew if a debug switch or the tuning changes those.
void note_schedules(const DeviceLimits& limits);

/// Makes a pending node, inside `remember`. `inputs` has an image for each slot that takes one.
std::vector<Image> add_node(graph::Call call, const std::vector<Image>& inputs, const Device& device);

}  // namespace cloom::exec
