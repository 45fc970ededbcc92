#include "memory/zeros.hpp"

#include "backend/opencl/context.hpp"
#include "memory/transfer.hpp"

#include <utility>

namespace cloom::runtime {

void Zeros::lend(const std::function<void(cl_mem)>& queue) {
    if (!buffer_) {
        context_.insist("allocate counters", [&] {
            cl_int status = CL_SUCCESS;
            buffer_.reset(
                cl().CreateBuffer(context_.handle(), CL_MEM_READ_WRITE, zeros_bytes, nullptr, &status));
            return status;
        });
    }
    if (!std::exchange(is_clear_, false)) clear(context_, buffer_.get(), zeros_bytes);
    queue(buffer_.get());
    is_clear_ = true;
}

}  // namespace cloom::runtime
