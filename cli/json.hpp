#pragma once

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace cloom::cli {

using Json = nlohmann::ordered_json;

/// A driver or an operator file may give bytes that are not UTF-8; they must not stop the report.
inline void print_json(const Json& json) {
    fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

}  // namespace cloom::cli
