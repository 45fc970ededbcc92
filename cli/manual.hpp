#pragma once

#include <CLI/CLI.hpp>

#include <string>

// Texts that are made from the description of the command line.
namespace cloom::cli {

/// cloom(1), in roff.
std::string manual_page(const CLI::App& app);

/// A script for "bash", "zsh" or "fish".
std::string completion(const CLI::App& app, const std::string& shell);

}  // namespace cloom::cli
