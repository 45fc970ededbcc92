#pragma once

#include "internal/pictures.hpp"

namespace cloom::vision {

/// Launches sort.cl's passes over a list of at most `most` keys, which are rows of four u32. Gives them in
/// order.
inline Array sorted_keys(WholeKernel& node, Array list, std::int64_t most) {
    // Few passes, since a short list pays for their launches alone.
    constexpr int ways = 32;
    Array keys = list;
    for (std::int64_t run = 1; run < most; run *= ways) {
        const Array merged = node.scratch(Type::u32, 4, list.rows());
        node.launch("merge_runs", {list.rows(), 1}, list, keys, static_cast<int>(run), ways, merged);
        keys = merged;
    }
    return keys;
}

}  // namespace cloom::vision
