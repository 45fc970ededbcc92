#pragma once

#include <cloom/operator.hpp>

namespace cloom::exec {

/// The list as an array on the device.
Image table_on(const Device& device, const List& list, Type type);

}  // namespace cloom::exec
