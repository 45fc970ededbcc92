#pragma once

#include "json.hpp"

#include <functional>

namespace cloom::cli {

/// Runs `ask` in a child process, since a broken driver crashes or hangs whoever loads it. Gives its object,
/// or one with "error" and, if the child never answered, "fatal". This process must not have loaded a driver.
Json ask_child(double seconds, const std::function<Json()>& ask);

}  // namespace cloom::cli
