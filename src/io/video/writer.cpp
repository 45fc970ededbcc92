#include "io/video/writer.hpp"

#include "base/fail.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "io/files.hpp"
#include "io/video/conversion.hpp"

#include <fmt/ranges.h>

#include <map>

namespace cloom::detail::io {
namespace {

/// For each extension, FFmpeg's name for its container, or "y4m" or "raw".
const std::map<std::string, std::string>& muxers() {
    static const std::map<std::string, std::string> all{
        {".mp4", "mp4"}, {".m4v", "mp4"},   {".mov", "mov"}, {".mkv", "matroska"}, {".webm", "webm"},
        {".avi", "avi"}, {".ts", "mpegts"}, {".y4m", "y4m"}, {".yuv", "raw"},      {".raw", "raw"}};
    return all;
}

std::string muxer_for(const std::filesystem::path& path, const std::string& format,
                      const StreamFacts& source) {
    if (path == "-")
        return (format.empty() ? source.kind == StreamFacts::Kind::raw : format != "y4m") ? "raw" : "y4m";
    if (names_video(path)) return muxers().at(lower_case(path.extension().string()));
    std::vector<std::string> known;
    for (const auto& [extension, muxer] : muxers()) known.push_back(extension);
    refuse("cannot write '{}': a video's name must end in one of {}", path.string(), fmt::join(known, ", "));
}

Content content_in(const Image& picture) {
    const Shape& shape = picture.shape();
    if (picture.type() != Type::u8 && picture.type() != Type::u16)
        refuse("a frame cannot hold {}; end with convert(u8), with a scale if need be",
               name_of(picture.type()));
    if (shape.batch != 1 || shape.is_plain_tensor() || shape.channels == 2 || shape.height == 0)
        refuse("a frame cannot hold {}; end with cvt_color or reorder_channels", describe(shape));
    if (std::max(shape.width, shape.height) > longest_frame_side)
        refuse("a frame may be {} pixels a side, but this one is {}", longest_frame_side, describe(shape));
    return {{static_cast<int>(shape.width), static_cast<int>(shape.height)},
            shape.channels,
            picture.type() == Type::u16};
}

/// YUV that was YUV keeps its tags, and no tag is guessed for it. What cloom itself chooses, it states.
ColorTags tags_for(const FrameFormat& frames, const StreamFacts& source) {
    ColorTags tags = source.color;
    const bool keeps_range = frames.is_yuv() == source.frames.is_yuv() && frames.range == source.frames.range;
    if (!keeps_range) tags.range = frames.range == YuvRange::full ? "full" : "limited";
    if (!frames.is_yuv())
        tags.matrix = frames.name == "gray" ? "" : "gbr";
    else if (source.frames.channels() >= 3 || frames.matrix != source.frames.matrix)
        tags.matrix = matrix_tag(frames.matrix);
    else if (tags.matrix == "gbr")
        tags.matrix = "";
    return tags;
}

}  // namespace

bool names_video(const std::filesystem::path& path) {
    return path == "-" || muxers().contains(lower_case(path.extension().string()));
}

FrameWriter::FrameWriter(const std::filesystem::path& path, const VideoWriteOptions& options,
                         std::shared_ptr<const FrameReader> source)
    : path_(path),
      source_(std::move(source)),
      source_facts_(source_ ? source_->facts() : StreamFacts()),
      asked_rate_(options.rate) {
    check_rate(options.rate);
    check_quality(options.quality);
    const std::string muxer = muxer_for(path, options.format, source_facts_);
    is_plain_ = muxer == "raw" || muxer == "y4m";
    const std::string asked = options.format == "y4m" ? "" : options.format;
    if (!asked.empty() && (muxer != "raw" || std::ranges::count(frame_format_names(), asked) == 0))
        refuse("for frames, --format takes y4m, or on a pipe or in a .yuv or .raw file one of {}; it is '{}'",
               fmt::join(frame_format_names(), ", "), asked);
    if (is_plain_ && !options.codec.empty())
        refuse("cannot write '{}': Y4M and raw frames have no codec", path.string());
    if (path != "-") draft_.emplace(path);
    naming([&] {
        sink_ = is_plain_ ? open_plain_sink(draft_ ? draft_->file() : stdout, source_facts_,
                                            muxer == "raw" ? std::optional(asked) : std::nullopt)
                          : open_container_sink(*draft_, muxer, source_facts_, options);
    });
}

void FrameWriter::naming(const std::function<void()>& action) {
    if (error_) std::rethrow_exception(error_);
    const auto named = [&]<class Kind>(const Kind& error) {
        return std::make_exception_ptr(
            Kind(fmt::format("cannot write '{}': {}", path_.string(), error.what())));
    };
    try {
        action();
        return;
    } catch (const PipeClosed& error) {
        error_ = named(error);
    } catch (const UsageError& error) {
        error_ = named(error);
    } catch (const Error& error) {
        error_ = named(error);
    }
    std::rethrow_exception(error_);
}

void FrameWriter::start(const FrameFormat& frames, const GridChange& change, bool is_copy) {
    StreamFacts video = source_facts_;
    follow_grid(video, change);
    video.frames = frames;
    video.frames.is_interlaced = video.fields != FieldOrder::progressive;
    video.color = tags_for(frames, source_facts_);
    if (asked_rate_ > 0) video.rate = asked_rate_;
    if (!is_copy) video.y4m_line.clear();
    sink_->start(video, [&] {
        return source_facts_.tick > 0 && asked_rate_ == 0 ? source_->timing() : Timing{0, video.rate};
    });
    video_ = std::move(video);
}

void FrameWriter::wait(std::size_t frames_left) {
    for (; writing_.size() > frames_left; writing_.pop_front()) writing_.front().get();
}

void FrameWriter::write(const Image& picture, std::optional<double> time, const EvaluateOptions& evaluation) {
    constexpr double latest_time = 1e9;
    std::vector<Image> planes;
    naming([&] {
        const Content content = content_in(picture);
        if (!video_) {
            const FrameFormat frames = sink_->format_for(content_ = content);
            start(frames, grid_change_of(picture), false);
            const int bits = source_facts_.frames.bits > 8 ? source_facts_.frames.bits : 16;
            if (content.is_deep && frames.bits < bits)
                notice_ = fmt::format(
                    "writing '{}' reduces {} bits to {} bits; the codec ffv1, in .mkv, keeps them",
                    path_.string(), bits, frames.bits);
        }
        if (content.size.width != content_.size.width || content.size.height != content_.size.height ||
            content.channels != content_.channels || content.is_deep != content_.is_deep)
            refuse("the frames change from {}, of {}, to {}, of {}",
                   describe({content_.size.width, content_.size.height, content_.channels}),
                   content_.is_deep ? "u16" : "u8", describe(picture.shape()), name_of(picture.type()));
        if (time && !(std::abs(*time) <= latest_time))
            refuse("a frame's time must be within {} seconds of 0, but is {}", latest_time, *time);
        planes = planes_of(picture, video_->frames, is_plain_);
    });
    evaluate(planes, {.fuse = evaluation.fuse, .wait = false, .check = evaluation.check});
    last_time_ = time.value_or(last_time_ ? *last_time_ + 1 / video_->rate : 0);
    auto own = std::ranges::find(streams_, picture.device(), &std::pair<Device, Stream>::first);
    naming([&] {
        if (own == streams_.end()) own = streams_.emplace(own, picture.device(), Stream(picture.device()));
        for (const Image& plane : planes) own->second.push(plane);
        wait(streams_.size() - 1);
    });
    // A live source gets each frame back without sending the next.
    auto work = [this, own, count = planes.size(), shown = *last_time_,
                 earlier = writing_.empty() ? std::shared_future<void>() : writing_.back()]() mutable {
        // Else each frame would keep all those before it alive.
        if (earlier.valid()) std::exchange(earlier, {}).get();
        sink_->start_frame(shown, "FRAME\n");
        for (std::size_t i = 0; i < count; ++i)
            own->second.pop([&](const ConstView& array) { write_plane(*sink_, video_->frames, i, array); });
        sink_->end_frame();
    };
    writing_.emplace_back(std::async(std::launch::async, std::move(work)));
}

bool FrameWriter::can_copy() {
    bool copies = false;
    naming([&] { copies = source_->can_be_copied() && sink_->can_copy(); });
    return copies;
}

void FrameWriter::start_copy() {
    content_ = content_of(source_facts_.frames, true);
    naming([&] { start(source_facts_.frames, {}, true); });
}

void FrameWriter::copy(const FrameReader::Stored& frame, std::span<HostPicture> planes) {
    if (frame.picture) return write(*frame.picture, frame.time);
    naming([&] {
        wait();
        sink_->start_frame(frame.time, frame.y4m_line);
        for (std::size_t i = 0; i < planes.size(); ++i) sink_->write_plane(i, planes[i].view());
        sink_->end_frame();
    });
}

void FrameWriter::finish() {
    naming([&] {
        wait();
        if (!video_ && !source_) refuse("it has no frame");
        if (!video_) {
            const bool is_copy = sink_->can_copy();
            start(is_copy ? source_facts_.frames : sink_->format_for(content_of(source_facts_.frames, false)),
                  {}, is_copy);
        }
        sink_->finish(source_ && source_->has_ended());
    });
    if (draft_) draft_->flush();
}

void FrameWriter::commit() {
    if (draft_) draft_->commit();
    error_ =
        std::make_exception_ptr(UsageError(fmt::format("cannot write '{}': it is closed", path_.string())));
}

}  // namespace cloom::detail::io
