#pragma once

#include "backend/opencl/api.hpp"

#include <functional>

namespace cloom::runtime {

class Context;

/// A buffer that kernels find full of zeros and leave so, which saves the command that would clear it. Only
/// the thread that holds the device's engine may use it.
class Zeros {
public:
    explicit Zeros(Context& context) : context_(context) {}

    /// `queue` queues all the launches that need it. If it throws, the buffer is cleared for its next user.
    void lend(const std::function<void(cl_mem zeros)>& queue);

private:
    Context& context_;
    Owned<cl_mem> buffer_;
    bool is_clear_ = false;
};

}  // namespace cloom::runtime
