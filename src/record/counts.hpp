#pragma once

#include "backend/opencl/context.hpp"
#include "graph/routine.hpp"

namespace cloom::exec {

/// The counts of all the lists of one evaluation. They lie in one buffer, so that one wait reads them all.
class ListCounts {
public:
    /// Starts an evaluation that needs at most so many counts.
    void start(runtime::Context& context, std::size_t counts);
    /// Gives the buffer back.
    void stop() { buffer_ = {}; }

    cl_mem buffer() const { return buffer_.handle(); }

    /// Sets aside a count of 0 for each image of a routine's list, which has room for `rows`. Gives the index
    /// of the first. `step` is for messages.
    int add(const graph::Routine& routine, std::size_t array, std::int64_t rows, std::string_view step);
    /// The same for lengths that the host knows.
    int add_known(std::span<const int> lengths);

    /// Waits for the lists added so far. False if one has outgrown its room, which is then larger for the
    /// next try. Throws a routine's refusal.
    bool settle();

    /// After `settle`.
    std::span<const int> lengths(int counter, std::int64_t images) const {
        return std::span(host_).subspan(static_cast<std::size_t>(counter), static_cast<std::size_t>(images));
    }

private:
    struct Unsettled {
        const graph::Routine* routine;
        std::size_t array;
        int counter;
        std::int64_t rows;
        std::string_view step;
    };

    View host_view() { return {host_.data(), Type::i32, {std::ssize(host_)}}; }

    runtime::Context* context_ = nullptr;
    runtime::Buffer buffer_;
    std::vector<int> host_;
    int used_ = 0;
    std::vector<Unsettled> unsettled_;
};

}  // namespace cloom::exec
