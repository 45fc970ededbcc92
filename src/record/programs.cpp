#include "record/programs.hpp"

#include "base/files.hpp"
#include "base/parallel.hpp"
#include "record/mistakes.hpp"

#include <fmt/format.h>

#include <atomic>
#include <future>
#include <thread>

namespace cloom::exec {
namespace {

/// If it lives for a second, it tells whoever sits at the terminal why nothing happens. That is said once.
class SlowBuildNotice {
public:
    explicit SlowBuildNotice(const std::string& device) {
        static std::atomic<bool> is_said = false;
        if (is_said || !is_terminal(stderr)) return;
        timer_ = std::thread([&device, done = done_.get_future()] {
            if (done.wait_for(std::chrono::seconds(1)) == std::future_status::timeout &&
                !is_said.exchange(true))
                write_bytes(
                    stderr,
                    fmt::format("cloom: building kernels for {}; later runs take them from the cache\n",
                                device));
        });
    }
    ~SlowBuildNotice() {
        done_.set_value();
        if (timer_.joinable()) timer_.join();
    }
    SlowBuildNotice(const SlowBuildNotice&) = delete;
    SlowBuildNotice& operator=(const SlowBuildNotice&) = delete;

private:
    std::promise<void> done_;
    std::thread timer_;
};

}  // namespace

std::shared_ptr<const Program> ProgramCache::get(const Order& order) {
    const lower::Kernel& code = *order.code;
    std::unique_lock listing(mutex_);
    const std::shared_ptr<Entry> entry = entries_.get(code.source, [] { return std::make_shared<Entry>(); });
    listing.unlock();
    const std::scoped_lock building(entry->mutex);
    if (entry->program) return entry->program;
    // The log is kept beside the binary, so that a program from the disk cache warns too.
    const auto log_of = [&](cl_program program) {
        return runtime::query_text(runtime::cl().GetProgramBuildInfo, program, context_.hardware().device,
                                   CL_PROGRAM_BUILD_LOG);
    };
    runtime::BuiltProgram built;
    try {
        built = runtime::build_program(
            context_, {code.source, "-cl-single-precision-constant", order.name, log_of, true});
    } catch (const runtime::BuildError& error) {
        refuse_build(code, error.what());
    }
    print_warnings(code, built.description);
    Program entries;
    for (const std::string& name : code.entries) entries.emplace_back(context_, built.handle.get(), name);
    return entry->program = std::make_shared<const Program>(std::move(entries));
}

std::vector<std::shared_ptr<const Program>> ProgramCache::get(std::span<const Order> orders) {
    // Each of a driver's compilers takes a hundred megabytes or more.
    constexpr unsigned most_builds = 8;
    const SlowBuildNotice notice(context_.hardware().info.name);
    std::vector<std::shared_ptr<const Program>> programs(orders.size());
    std::vector<std::exception_ptr> errors(orders.size());
    std::atomic<std::size_t> next = 0;
    const unsigned threads = context_.hardware().quirks.builds_one_at_a_time
                                 ? 1
                                 : std::clamp(std::thread::hardware_concurrency(), 2U, most_builds);
    in_parallel(std::min<std::size_t>(orders.size(), threads), [&](std::size_t) {
        for (std::size_t i = 0; (i = next++) < orders.size();) {
            try {
                programs[i] = get(orders[i]);
            } catch (...) {
                errors[i] = std::current_exception();
                next = orders.size();
            }
        }
    });
    for (const std::exception_ptr& error : errors) {
        if (error) std::rethrow_exception(error);
    }
    return programs;
}

}  // namespace cloom::exec
