#pragma once

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace cloom::cli {

using Json = nlohmann::ordered_json;

/// A driver or an operator file may give bytes that are not UTF-8; they must not stop the report.
inline std::string to_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

inline void print_json(const Json& json) {
    fmt::print("{}", to_text(json));
}

}  // namespace cloom::cli
