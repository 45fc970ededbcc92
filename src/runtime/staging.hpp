#pragma once

#include "runtime/api.hpp"

#include <functional>
#include <mutex>
#include <vector>

namespace cloom::runtime {

class Context;

/// Pinned host memory, through which large transfers to and from a discrete GPU go. The bus is several times
/// faster than one core's copy, so a few threads each move a piece at a time.
class Staging {
public:
    /// Moves `bytes` from `offset` on, by way of `pinned`.
    using Move = std::function<void(std::size_t offset, std::size_t bytes, void* pinned)>;

    static constexpr std::size_t piece_bytes = std::size_t{2} << 20U;

    explicit Staging(Context& context) : context_(context) {}

    /// Calls `move` for each piece of `bytes`, and returns when all are done.
    void in_pieces(std::size_t bytes, const Move& move);

private:
    struct Lane {
        Owned<cl_mem> buffer;
        void* pinned;
    };

    void add_lane();

    Context& context_;
    std::mutex mutex_;
    std::vector<Lane> lanes_;
};

}  // namespace cloom::runtime
