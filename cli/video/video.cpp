#include "video/video.hpp"

#include "base/fail.hpp"
#include "process/self.hpp"
#include "progress.hpp"
#include "results.hpp"
#include "tasks.hpp"
#include "video/writer.hpp"

#include <deque>
#include <future>

namespace cloom::cli {
namespace {

namespace fs = std::filesystem;

class Film {
public:
    Film(const Job& job, const std::string& input, const Options& options)
        : job_(job), input_(input), options_(options), reader_(input, options), progress_(0, "frames") {}

    void to_streams(const std::vector<Assignment>& outputs) {
        for (const Assignment& output : outputs)
            writers_.emplace_back(output.file, input_, reader_, options_);
        const bool copies = job_.pipeline.is_copy() && outputs.size() == 1 && outputs[0].name.empty() &&
                            writers_[0].can_copy();
        if (copies)
            copy(writers_[0]);
        else
            compute(outputs);
        // What came whole is kept, but does not take a finished file's place.
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            if (!damage_ || !fs::exists(outputs[i].file)) writers_[i].finish();
        }
    }

    /// A picture for each frame in a folder, or one frame in a file, or statistics.
    void to_pictures(const std::vector<Assignment>& outputs) {
        while (next()) {
            std::vector<Assignment> files = outputs;
            for (Assignment& output : files) name_picture(output);
            if (outputs.empty())
                progress_.print(stdout, statistics_in(results_, job_));
            else if (admit({input_, files}, options_))
                save_results(results_, files, job_, saving_for(options_));
            if (has_ended_) break;
            if (std::ferror(stdout) != 0) fail("cannot write to standard output");
        }
        if (results_.outputs.empty() && !damage_) fail("cannot read '{}': it has no frame", input_);
    }

    void report_damage() const {
        if (damage_) std::rethrow_exception(damage_);
    }

private:
    void name_picture(Assignment& output) {
        if (!names_folder(output.file)) {
            if (!std::exchange(has_ended_, true) && reader_.next())
                refuse(
                    "'{}' has several frames, but '{}' holds one; write a video, or a folder such as "
                    "'frames/'",
                    input_, output.file);
            return;
        }
        fs::create_directories(output.file);
        output.file = (fs::path(output.file) /
                       fmt::format("{:06}{}", results_.frame, picture_extension(options_, ".png")))
                          .string();
        if (fs::exists(output.file) && !options_.overwrite && !options_.skip_existing)
            refuse("'{}' exists; give --overwrite or --skip-existing", output.file);
    }

    /// Moves on to a frame and lets `take` read it. False at the end, or where the input is damaged.
    bool take_frame(const std::function<void()>& take) try {
        if (!reader_.next()) return false;
        take();
        progress_.advance();
        return true;
    } catch (const Error&) {
        damage_ = std::current_exception();
        return false;
    }

    bool next() {
        if (!stream_) stream_.emplace();
        std::optional<Image> frame;
        if (!take_frame([&] { frame = reader_.upload(*stream_); })) return false;
        results_ = job_.pipeline.apply(job_.inputs_with(*frame), results_);
        return true;
    }

    void copy(FrameWriter& writer) {
        const std::int64_t size = reader_.header().frames.bytes();
        const auto bytes = std::make_unique_for_overwrite<char[]>(static_cast<std::size_t>(size));
        const View frame{bytes.get(), Type::u8, {size}};
        writer.start_copy();
        while (take_frame([&] { reader_.read(frame); })) {
            writer.start_frame(reader_.frame_line());
            writer.write(frame);
            writer.end_frame();
        }
    }

    /// This thread reads and queues a frame while another writes the one before. A live source gets each
    /// frame back without sending the next.
    void compute(const std::vector<Assignment>& outputs) {
        std::future<void> writing;
        while (next()) {
            std::vector<Image> parts;
            std::vector<std::size_t> counts;
            for (std::size_t i = 0; i < outputs.size(); ++i) {
                const std::vector<Image> own =
                    writers_[i].encode(result_for(outputs[i], results_, job_.evaluation));
                parts.insert(parts.end(), own.begin(), own.end());
                counts.push_back(own.size());
            }
            evaluate(parts, {.fuse = job_.evaluation.fuse, .wait = false, .check = job_.evaluation.check});
            for (const Image& part : parts) stream_->push(part);
            if (writing.valid()) writing.get();
            writing = std::async(std::launch::async, [this, counts] { write_frame(counts); });
        }
        if (writing.valid()) writing.get();
    }

    void write_frame(const std::vector<std::size_t>& counts) {
        for (std::size_t i = 0; i < counts.size(); ++i) {
            writers_[i].start_frame();
            for (std::size_t part = 0; part < counts[i]; ++part)
                stream_->pop([&](const ConstView& view) { writers_[i].write(view); });
            writers_[i].end_frame();
        }
    }

    const Job& job_;
    const std::string& input_;
    const Options& options_;
    FrameReader reader_;
    std::deque<FrameWriter> writers_;
    /// A plain copy needs no device.
    std::optional<Stream> stream_;
    Pipeline::Results results_;
    Progress progress_;
    std::exception_ptr damage_;
    bool has_ended_ = false;
};

}  // namespace

void run_video(const Job& job, const std::string& input, const Options& options) {
    prepare_for_frames();
    const std::vector<Assignment> outputs = outputs_in(options);
    if (!admit({input, outputs}, options)) return;
    const auto streams = std::ranges::count_if(outputs, FrameWriter::takes, &Assignment::file);
    if (streams > 0 && streams < std::ssize(outputs))
        refuse("the outputs must all be videos, or all pictures");
    Film film(job, input, options);
    try {
        if (streams > 0)
            film.to_streams(outputs);
        else
            film.to_pictures(outputs);
    } catch (const ReaderHasLeft&) {
        return;
    }
    film.report_damage();
}

}  // namespace cloom::cli
