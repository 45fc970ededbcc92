#pragma once

#include <cloom/export.hpp>

#include <stdexcept>

namespace cloom {

/// A failure of a file, a device or a driver. Everything that cloom throws derives from it.
class CLOOM_API Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A mistake in a call, a pipeline or an operator file: trying again will not help.
class CLOOM_API UsageError : public Error {
public:
    using Error::Error;
};

}  // namespace cloom
