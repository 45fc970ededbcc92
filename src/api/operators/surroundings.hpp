#pragma once

#include "detail/calls.hpp"

#include <utility>

// What a composite may ask for beyond its arguments.
namespace cloom::exec {

/// Makes an object this thread's current one of its type, for as long as it lives.
template <class T>
class Current {
public:
    explicit Current(const T& object) : outer_(std::exchange(innermost, &object)) {}
    ~Current() { innermost = outer_; }
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;

    static const T* get() { return innermost; }

private:
    static inline thread_local const T* innermost = nullptr;
    const T* outer_;
};

using FurtherInputs = Current<std::map<std::string, Image>>;
using SeveralImages = Current<std::vector<Image>>;
using ImageNames = Current<std::vector<std::string>>;
using PipelineOperators = Current<std::vector<Operator>>;

}  // namespace cloom::exec
