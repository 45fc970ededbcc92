#pragma once

#include <future>
#include <vector>

namespace cloom {

/// Calls `work(0)` on this thread and `work(1)`, ... on threads of their own, and waits for all.
template <class Work>
void in_parallel(std::size_t count, const Work& work) {
    std::vector<std::future<void>> others;
    for (std::size_t i = 1; i < count; ++i) others.push_back(std::async(std::launch::async, work, i));
    work(std::size_t{0});
    for (std::future<void>& other : others) other.get();
}

}  // namespace cloom
