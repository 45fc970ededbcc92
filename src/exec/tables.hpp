#pragma once

#include <cloom/operator.hpp>

namespace cloom::exec {

/// The list as an array on the device. Lists used lately are not sent again.
Image table_on(const Device& device, const List& list, Type type);

}  // namespace cloom::exec
