#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cloom::runtime {

/// Where this kind of system keeps OpenCL, and what to do where it has none.
struct Conventions {
    /// In the order in which they are tried.
    std::vector<std::string> libraries;
    std::string library_cure;
    std::string driver_cure;
    /// Where `pip install cloom[cpu]` puts Intel's driver, which serves if the system has no device.
    std::filesystem::path spare_driver = {};
};

Conventions conventions();

/// Where this system's programs keep what they can make again; empty if it does not say.
std::filesystem::path folder_for_caches();

}  // namespace cloom::runtime
