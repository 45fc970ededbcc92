#pragma once

#include <cloom/error.hpp>

#include <fmt/format.h>

#include <string>
#include <utility>

namespace cloom {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
    throw Error(fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
    throw UsageError(fmt::format(format, std::forward<Args>(args)...));
}

namespace detail {

/// A mistake that belongs to one argument, so that a pipeline can point at it.
class CLOOM_API ArgumentError : public UsageError {
public:
    ArgumentError(std::string argument, const std::string& message)
        : UsageError(message), argument_(std::move(argument)) {}

    const std::string& argument() const { return argument_; }

private:
    std::string argument_;
};

}  // namespace detail

using detail::ArgumentError;

template <class... Args>
[[noreturn]] void refuse_argument(const std::string& argument, fmt::format_string<Args...> format,
                                  Args&&... args) {
    throw ArgumentError(argument, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace cloom
