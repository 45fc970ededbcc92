#include "detail/batcher.hpp"

#include <utility>

namespace cloom::detail {
namespace {

thread_local Batcher* current_batcher = nullptr;

}  // namespace

Batcher* Batcher::current() {
    return current_batcher;
}

void Batcher::take_part(const std::function<void()>& work) {
    {
        const std::scoped_lock lock(mutex_);
        ++running_;
    }
    const std::unique_ptr<Batcher, void (*)(Batcher*)> part(current_batcher = this,
                                                            [](Batcher* batcher) { batcher->leave(); });
    work();
}

void Batcher::leave() {
    current_batcher = nullptr;
    const std::scoped_lock lock(mutex_);
    --running_;
    changed_.notify_all();
}

Batcher::Share Batcher::join(const std::string& kind, const Image& input, const Step& step) {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<Batch> batch = open_.try_emplace(kind, std::make_shared<Batch>()).first->second;
    const std::size_t index = batch->inputs.size();
    batch->inputs.push_back(input);
    --running_;
    changed_.wait(lock, [&] { return batch->is_closed || batch->inputs.size() == size || running_ == 0; });
    if (!std::exchange(batch->is_closed, true)) {
        open_.erase(kind);
        running_ += batch->inputs.size();
        lock.unlock();
        try {
            std::vector<Image> inputs = batch->inputs;
            inputs.resize(size, batch->inputs.back());
            batch->results = step(inputs);
        } catch (...) {
            batch->error = std::current_exception();
        }
        lock.lock();
        batch->is_done = true;
        changed_.notify_all();
    }
    changed_.wait(lock, [&] { return batch->is_done; });
    if (batch->error) std::rethrow_exception(batch->error);
    return {batch->results, index};
}

}  // namespace cloom::detail
