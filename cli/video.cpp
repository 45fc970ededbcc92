#include "video.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "guard.hpp"
#include "io/video/writer.hpp"
#include "process/self.hpp"
#include "progress.hpp"
#include "results.hpp"
#include "tables.hpp"

#include <deque>

namespace cloom::cli {
namespace {

namespace fs = std::filesystem;

class Film {
public:
    Film(const Job& job, const std::string& input, const Options& options)
        : job_(job),
          input_(input),
          options_(options),
          reader_(std::make_shared<io::FrameReader>(input, video_reading(options))),
          progress_(0, "frames"),
          table_outputs_(tables_in(options)) {
        for (const Assignment& output : table_outputs_) tables_.emplace_back(output.file);
        reader_->deal_frames_to(job.devices);
    }

    void to_streams(const std::vector<Assignment>& outputs) {
        const VideoWriteOptions writing{.format = options_.format,
                                        .codec = options_.codec,
                                        .quality = quality_in(options_),
                                        .audio = !options_.no_audio,
                                        .keep_metadata = options_.keep_metadata};
        for (const Assignment& output : outputs) writers_.emplace_back(output.file, writing, reader_);
        if (job_.pipeline.is_copy() && outputs.size() == 1 && outputs[0].name.empty() && tables_.empty() &&
            writers_[0].can_copy())
            copy(writers_[0]);
        else
            compute(outputs);
        // What came whole is kept, but does not take a finished file's place.
        std::vector<io::FrameWriter*> kept;
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            if (!damage_ || outputs[i].file == "-" || !fs::is_regular_file(outputs[i].file))
                kept.push_back(&writers_[i]);
        }
        for (io::FrameWriter* writer : kept) writer->finish();
        for (io::FrameWriter* writer : kept) writer->commit();
    }

    /// A picture for each frame in a folder, or one frame in a file, or statistics.
    void to_pictures(const std::vector<Assignment>& outputs) {
        for (const Assignment& output : outputs) check_folder(output);
        tell(reader_->notice());
        const bool takes_one = !std::ranges::all_of(outputs, names_folder, &Assignment::file);
        while (next()) {
            if (takes_one && reader_->read())
                refuse(
                    "'{}' has several frames, but '{}' holds one; write a video, or a folder such as "
                    "'frames/'",
                    input_, std::ranges::find_if_not(outputs, names_folder, &Assignment::file)->file);
            std::vector<Assignment> files = outputs;
            for (Assignment& output : files) name_picture(output);
            if (outputs.empty() && tables_.empty())
                progress_.print(stdout, statistics_in(results_, job_, input_, results_.frame));
            else if (!outputs.empty() && admit({input_, files}, options_))
                save_results(results_, files, job_,
                             {.quality = quality_in(options_), .color = reader_->facts().color});
            if (std::ferror(stdout) != 0) fail("cannot write to standard output");
        }
        if (results_.outputs.empty() && !damage_) fail("cannot read '{}': it has no frame", input_);
    }

    /// As for a video, the rows of a damaged input do not take a finished file's place.
    void finish() {
        for (Table& table : tables_) {
            if (!results_.outputs.empty() && (!damage_ || !fs::is_regular_file(table.draft().path())))
                table.draft().commit();
        }
        if (damage_) std::rethrow_exception(damage_);
    }

private:
    void tell(const std::string& notice) {
        if (!notice.empty()) progress_.print(stderr, fmt::format("cloom: {}\n", notice));
    }

    fs::path frame_path(const std::string& folder, std::int64_t frame) const {
        return fs::path(folder) / fmt::format("{:06}{}", frame, picture_extension(options_, ".png"));
    }

    void check_free(const fs::path& path) const {
        if (fs::exists(path) && !options_.overwrite && !options_.skip_existing)
            refuse("'{}' exists; give --overwrite or --skip-existing", path.string());
    }

    /// Frames are written as they come. So if the folder holds some already, the whole input is read first,
    /// to find what would be refused, and any damage, before one is written.
    void check_folder(const Assignment& output) const {
        const auto is_frame = [](const fs::directory_entry& entry) {
            return is_digit(entry.path().filename().string()[0]);
        };
        if (!fs::is_directory(output.file) || !fs::is_regular_file(input_) || options_.skip_existing ||
            std::none_of(fs::directory_iterator(output.file), fs::directory_iterator(), is_frame))
            return;
        io::FrameReader reader(input_, video_reading(options_));
        for (std::int64_t frame = 0; reader.read(); ++frame) check_free(frame_path(output.file, frame));
    }

    void name_picture(Assignment& output) const {
        if (!names_folder(output.file)) return;
        fs::create_directories(output.file);
        output.file = frame_path(output.file, results_.frame).string();
        check_free(output.file);
    }

    /// What `read` gives. It is empty at the end, or where the input is damaged.
    template <class Read>
    auto take_frame(const Read& read) -> decltype(read()) try {
        auto frame = read();
        if (frame) progress_.advance();
        return frame;
    } catch (const Error&) {
        damage_ = std::current_exception();
        return std::nullopt;
    }

    /// Applies the pipeline to the next frame, and gives its time.
    std::optional<double> next() {
        const std::optional<Frame> frame = take_frame([&] { return reader_->read(); });
        if (!frame) return std::nullopt;
        results_ = job_.pipeline.apply(job_.inputs_with(frame->image), results_);
        for (std::size_t i = 0; i < tables_.size(); ++i)
            tables_[i].write({table_outputs_[i], results_, job_, "frame", std::to_string(results_.frame)});
        return frame->time;
    }

    void copy(io::FrameWriter& writer) {
        const io::FrameFormat& frames = reader_->facts().frames;
        std::vector<io::HostPicture> planes;
        for (const Shape& shape : frames.planes()) planes.emplace_back(frames.type(), shape);
        writer.start_copy();
        while (const auto frame = take_frame([&] { return reader_->read_stored(planes); }))
            writer.copy(*frame, planes);
    }

    void compute(const std::vector<Assignment>& outputs) {
        tell(reader_->notice());
        while (const std::optional<double> time = next()) {
            std::vector<Image> pictures;
            for (const Assignment& output : outputs)
                pictures.push_back(result_for(output, results_, job_.evaluation));
            // A lone result fuses with its conversion, and several share their steps.
            if (pictures.size() > 1)
                evaluate(pictures,
                         {.fuse = job_.evaluation.fuse, .wait = false, .check = job_.evaluation.check});
            for (std::size_t i = 0; i < pictures.size(); ++i) {
                writers_[i].write(pictures[i], time, job_.evaluation);
                if (results_.frame == 0) tell(writers_[i].notice());
            }
        }
    }

    const Job& job_;
    const std::string& input_;
    const Options& options_;
    std::shared_ptr<io::FrameReader> reader_;
    std::deque<io::FrameWriter> writers_;
    Pipeline::Results results_;
    Progress progress_;
    std::vector<Assignment> table_outputs_;
    std::deque<Table> tables_;
    std::exception_ptr damage_;
};

}  // namespace

Image first_frame(const std::string& input, const Options& options) {
    const std::optional<Frame> frame = VideoReader(input, video_reading(options)).read();
    if (!frame) fail("cannot read '{}': it has no frame", input);
    return frame->image;
}

void run_video(const Job& job, const std::string& input, const Options& options) {
    prepare_for_frames();
    const std::vector<Assignment> outputs = outputs_in(options);
    Guard guard(options, {{input, outputs}});
    guard.admit_tables();
    if (!guard.admit({input, outputs}, false)) return;
    const auto streams = std::ranges::count_if(outputs, io::names_video, &Assignment::file);
    if (streams > 0 && streams < std::ssize(outputs))
        refuse("the outputs must all be videos, or all pictures");
    Film film(job, input, options);
    try {
        if (streams > 0)
            film.to_streams(outputs);
        else
            film.to_pictures(outputs);
    } catch (const io::PipeClosed&) {
        return;
    }
    film.finish();
}

}  // namespace cloom::cli
