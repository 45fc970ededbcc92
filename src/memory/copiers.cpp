#include "memory/copiers.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

namespace cloom::runtime {
namespace {

constexpr std::size_t stretch_bytes = std::size_t{64} << 10U;
constexpr unsigned most_copiers = 8;
/// Waking a thread takes as long as copying half a megabyte, so one that has just worked stays awake a while.
constexpr std::chrono::microseconds time_awake{500};

struct CopyJob {
    const std::function<void(std::size_t, std::size_t)>* copy = nullptr;
    std::size_t bytes = 0;
    std::atomic<std::size_t> taken = 0, done = 0;

    /// A thread that comes late finds nothing left, and never touches `copy`.
    void help() {
        for (std::size_t first = 0; (first = taken.fetch_add(stretch_bytes)) < bytes;) {
            const std::size_t end = std::min(first + stretch_bytes, bytes);
            (*copy)(first, end);
            done += end - first;
        }
    }
};

class Copiers {
public:
    Copiers() {
        for (unsigned i = 1; i < std::min(std::thread::hardware_concurrency(), most_copiers); ++i)
            std::thread([this] { serve(); }).detach();
    }

    void offer(std::shared_ptr<CopyJob> job) {
        {
            const std::scoped_lock lock(mutex_);
            job_ = std::move(job);
            ++offers_;
        }
        offered_.notify_all();
    }

private:
    [[noreturn]] void serve() {
        for (unsigned seen = 0;;) {
            const auto deadline = std::chrono::steady_clock::now() + time_awake;
            while (offers_ == seen && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
            // Threads that all come at once would put each other to sleep in a plain lock.
            std::unique_lock lock(mutex_, std::defer_lock);
            while (!lock.try_lock()) std::this_thread::yield();
            offered_.wait(lock, [&] { return offers_ != seen; });
            seen = offers_;
            const std::shared_ptr<CopyJob> job = job_;
            lock.unlock();
            job->help();
        }
    }

    std::mutex mutex_;
    std::condition_variable offered_;
    std::atomic<unsigned> offers_ = 0;
    std::shared_ptr<CopyJob> job_;
};

}  // namespace

void copy_together(std::size_t bytes, const std::function<void(std::size_t first, std::size_t end)>& copy) {
    if (bytes <= 4 * stretch_bytes) return copy(0, bytes);
    // Never destroyed, since its threads never end.
    static auto* const copiers = new Copiers;
    const auto job = std::make_shared<CopyJob>();
    job->copy = &copy;
    job->bytes = bytes;
    copiers->offer(job);
    job->help();
    while (job->done < bytes) std::this_thread::yield();
}

}  // namespace cloom::runtime
