#pragma once

#include "json.hpp"

// What `cloom info` says of an ONNX model.
namespace cloom::cli {

bool names_model(const std::string& file);
Json model_as_json(const std::string& file);
void print_model(const std::string& file);

}  // namespace cloom::cli
