#pragma once

#include <cloom/device.hpp>

#include <string>
#include <variant>

namespace cloom::python {

/// None, a device, or a selector.
using DeviceChoice = std::variant<std::monostate, Device, std::string>;

inline Device chosen(const DeviceChoice& choice) {
    if (const auto* selector = std::get_if<std::string>(&choice)) return Device(*selector);
    return std::holds_alternative<Device>(choice) ? std::get<Device>(choice) : Device();
}

}  // namespace cloom::python
