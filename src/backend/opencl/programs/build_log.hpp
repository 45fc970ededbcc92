#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace cloom::runtime {

/// Gives the message for an error at an offset of the built source; empty if it is at no place of the user's.
using Locate = std::function<std::string(std::size_t offset, std::string_view message)>;

/// The first few errors in a compiler's log, as `locate` words them; empty if it places none. With the
/// label "warning: ", it gives the warnings instead.
std::string placed_errors(std::string_view log, std::string_view source, const Locate& locate,
                          std::string_view label = "error: ");

}  // namespace cloom::runtime
