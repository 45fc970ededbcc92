#pragma once

#include "cloom/pipeline.hpp"

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>

namespace cloom::detail {

/// Whether the pipeline has a network, which is the step that uses a `Batcher`.
CLOOM_API bool runs_in_batches(const Pipeline& pipeline);

/// Lets threads that each take one image through a pipeline run one of its steps together, as a batch.
class CLOOM_API Batcher {
public:
    /// Every batch has so many images, so no result depends on which of them meet.
    static constexpr std::size_t size = 8;

    using Step = std::function<std::vector<Image>(const std::vector<Image>& inputs)>;

    /// The results of a batch, and one image's index in it.
    struct Share {
        std::vector<Image> results;
        std::size_t index;
    };

    /// Runs `work`, during which this is the thread's `current()`.
    void take_part(const std::function<void()>& work);
    static Batcher* current();

    /// Waits for others with the same `kind` of input, and one of them calls `step`. Once no thread is left
    /// that could bring more, a batch is filled up with its last input. All throw what `step` throws.
    Share join(const std::string& kind, const Image& input, const Step& step);

private:
    struct Batch {
        std::vector<Image> inputs, results;
        bool is_closed = false, is_done = false;
        std::exception_ptr error;
    };

    void leave();

    std::mutex mutex_;
    std::condition_variable changed_;
    /// The threads that take part, and do not wait in an open batch.
    std::size_t running_ = 0;
    std::map<std::string, std::shared_ptr<Batch>> open_;
};

}  // namespace cloom::detail
