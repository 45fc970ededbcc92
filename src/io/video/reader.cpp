#include "io/video/reader.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/formats.hpp"
#include "io/metadata/metadata.hpp"
#include "io/video/conversion.hpp"

#include <fmt/ranges.h>

namespace cloom::detail::io {
namespace {

void check_raw(const VideoReadOptions& options) {
    if (options.raw.empty()) return;
    if (std::ranges::count(frame_format_names(), options.raw) == 0)
        refuse("raw must be one of {}, but is '{}'", fmt::join(frame_format_names(), ", "), options.raw);
    const auto [width, height] = options.size;
    if (std::min(width, height) < 1 || std::max(width, height) > longest_frame_side)
        refuse("raw frames need a size of 1 to {} pixels a side, but it is {}x{}", longest_frame_side, width,
               height);
}

/// With no tag, BT.601 is the rule. FCC and SMPTE 240M are within a hundredth of a matrix that cloom has.
YuvMatrix matrix_tagged(const std::string& tag) {
    if (tag == "bt709" || tag == "smpte240m") return YuvMatrix::bt709;
    if (tag == "bt2020nc") return YuvMatrix::bt2020;
    // A tag for RGB on frames of YUV is a mistake, which players pass over.
    if (tag.empty() || tag == "bt470bg" || tag == "smpte170m" || tag == "fcc" || tag == "gbr")
        return YuvMatrix::bt601;
    fail("its matrix is {}, which cloom lacks; choose the nearest with --matrix, or matrix", tag);
}

}  // namespace

bool is_video_file(const std::filesystem::path& path) {
    const std::string start = start_of_file(path);
    if (start.empty()) return lower_case(path.extension().string()) == ".y4m";
    return format_of_content(start) != nullptr ? is_animation(path)
                                               : start.starts_with(y4m_magic) || is_container(start);
}

void follow_grid(StreamFacts& video, const GridChange& change) {
    if (video.pixel_aspect > 0) video.pixel_aspect = change.applied_to(video.pixel_aspect);
    if (video.fields == FieldOrder::progressive || change.fields == GridChange::Fields::kept) return;
    video.fields = change.fields == GridChange::Fields::mixed ? FieldOrder::progressive
                   : video.fields == FieldOrder::top_first    ? FieldOrder::bottom_first
                                                              : FieldOrder::top_first;
}

void check_rate(double rate) {
    constexpr double slowest = 1e-4, fastest = 1e6;
    if (rate != 0 && !(rate >= slowest && rate <= fastest))
        refuse("a rate must be {} to {} frames a second, but is {}", slowest, fastest, rate);
}

FrameReader::FrameReader(const std::filesystem::path& path, const VideoReadOptions& options)
    : path_(path), options_(options) {
    check_rate(options.rate);
    check_raw(options);
    // This error has the name already.
    if (std::error_code absent; path != "-" && !std::filesystem::is_fifo(path, absent)) open_file(path);
    naming([&] {
        const std::string start = path != "-" && options.raw.empty() ? start_of_file(path) : "";
        if (!is_container(start) && format_of_content(start) != nullptr)
            fail("it is a picture, and no video; open it with load");
        source_ = is_container(start) ? open_container_source(path) : open_plain_source(path, options);
        facts_ = source_->facts;
        if (facts_.frames.is_yuv() && !options.matrix)
            facts_.frames.matrix = matrix_tagged(facts_.color.matrix);
        facts_.frames = overruled(facts_.frames);
    });
    if (options.matrix) facts_.color.matrix = matrix_tag(*options.matrix);
    if (options.range) facts_.color.range = *options.range == YuvRange::full ? "full" : "limited";
    if (resamples()) {
        facts_.rate = options.rate;
        facts_.tick = 0;
    }
    const int orientation = facts_.orientation;
    follow_grid(facts_, swaps_axes(orientation)
                            ? GridChange::transposition()
                            : GridChange::shift_by(orientation >= 3 ? facts_.frames.size.height - 1 : 0));
}

void FrameReader::naming(const std::function<void()>& action) {
    if (error_) std::rethrow_exception(error_);
    try {
        action();
    } catch (const Error& error) {
        error_ =
            std::make_exception_ptr(Error(fmt::format("cannot read '{}': {}", path_.string(), error.what())));
        std::rethrow_exception(error_);
    }
}

FrameFormat FrameReader::overruled(FrameFormat frames) const {
    Sink{{}, {.max_pixels = options_.max_pixels}}.admit({frames.size.width, frames.size.height});
    frames.matrix = options_.matrix.value_or(facts_.frames.matrix);
    if (options_.range && frames.channels() < 3) frames.range = *options_.range;
    return frames;
}

Timing FrameReader::timing() const {
    Timing timing = source_->measure();
    if (!resamples()) return timing;
    return {std::llround(static_cast<double>(timing.frames) * options_.rate / timing.average_rate),
            options_.rate};
}

std::vector<std::string> FrameReader::what_is_dropped() const {
    std::vector<std::string> phrases;
    if (!is_native() && facts_.frames.bits > 8)
        phrases.push_back(fmt::format("reduces {} bits to 8 bits", facts_.frames.bits));
    if (!is_native() && facts_.frames.has_alpha()) phrases.emplace_back("drops alpha");
    return phrases;
}

std::string FrameReader::notice() const {
    const std::vector<std::string> dropped = what_is_dropped();
    if (dropped.empty()) return "";
    return fmt::format("reading '{}' {}; --native, or native, keeps {}", path_.string(),
                       fmt::join(dropped, " and "),
                       dropped.size() > 1       ? "both"
                       : facts_.frames.bits > 8 ? "them"
                                                : "it");
}

FileInfo FrameReader::info() const {
    const FrameFormat& frames = facts_.frames;
    const Content content = content_of(frames, is_native());
    const Timing measured = timing();
    FileInfo info{facts_.format,
                  content.is_deep ? Type::u16 : Type::u8,
                  {frames.size.width, frames.size.height, content.channels},
                  measured.frames,
                  measured.average_rate,
                  source_->facts.pixel_aspect,
                  facts_.color};
    if (frames.is_yuv())
        info.on_load.push_back(fmt::format("turns {} of {} range into RGB, with the matrix {}", frames.name,
                                           frames.range == YuvRange::full ? "full" : "limited",
                                           matrix_tag(frames.matrix)));
    if (frames.is_interlaced) info.on_load.emplace_back("keeps the two fields woven");
    if (content.is_deep && frames.bits < 16)
        info.on_load.push_back(fmt::format("scales {}-bit samples to a white of 65535", frames.bits));
    for (std::string& phrase : what_is_dropped()) info.on_load.push_back(std::move(phrase));
    describe_orientation(facts_.orientation, info);
    return info;
}

void FrameReader::deal_frames_to(const std::vector<Device>& devices) {
    streams_ = std::list<Stream>(devices.begin(), devices.end());
}

Image FrameReader::picture() {
    if (streams_.empty()) streams_.emplace_back(options_.device ? *options_.device : Device());
    streams_.splice(streams_.end(), streams_, streams_.begin());
    const Image stored = upload_picture(*source_, overruled(source_->format()), is_native(), streams_.back());
    // Calls and broadcasts change their size on the way.
    const Size size = facts_.frames.size;
    Image image = upright(resize(stored, size.width, size.height), facts_.orientation);
    grid_change_of(image) = {};
    return image;
}

std::optional<Frame> FrameReader::resample() {
    if (frames_given_ == 0) first_time_ = (next_time_ = source_->next()).value_or(0);
    const double time = first_time_ + static_cast<double>(frames_given_++) / options_.rate;
    // Each frame is the last that has begun by the middle of its period.
    const double middle = time + 0.499 / options_.rate;
    for (; next_time_ && *next_time_ <= middle; next_time_ = source_->next())
        shown_ = {picture(), *next_time_};
    if (!shown_ || (!next_time_ && frames_given_ > 1 && middle > shown_->time + 1 / source_->facts.rate))
        return std::nullopt;
    return Frame{shown_->image, time};
}

std::optional<Frame> FrameReader::read() {
    std::optional<Frame> frame;
    if (has_ended_) return frame;
    naming([&] {
        if (resamples())
            frame = resample();
        else if (const auto time = source_->next())
            frame = {picture(), *time};
    });
    has_ended_ = !frame;
    return frame;
}

bool FrameReader::can_be_copied() const {
    return facts_.orientation == 1 && !resamples() &&
           (facts_.kind != StreamFacts::Kind::container || what_is_dropped().empty());
}

std::optional<FrameReader::Stored> FrameReader::read_stored(std::span<HostPicture> planes) {
    std::optional<Stored> frame;
    naming([&] {
        const std::optional<double> time = source_->next();
        if (!time) return;
        frame = {*time, source_->y4m_line()};
        if (!overruled(source_->format()).is_like(facts_.frames)) frame->picture = picture();
        for (std::size_t i = 0; i < planes.size() && !frame->picture; ++i)
            source_->read_plane(i, planes[i].view());
    });
    has_ended_ = !frame;
    return frame;
}

}  // namespace cloom::detail::io
