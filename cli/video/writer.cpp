#include "video/writer.hpp"

#include "base/fail.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "io/codecs.hpp"

#include <cerrno>

namespace cloom::cli {
namespace {

bool is_one_of(const std::string& word, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, word) != 0;
}

bool has_extension(const std::filesystem::path& path, std::initializer_list<std::string_view> extensions) {
    return is_one_of(lower_case(path.extension().string()), extensions);
}

bool names_raw_file(const std::string& output) {
    return has_extension(output, {".yuv", ".raw"});
}

}  // namespace

bool FrameWriter::takes(const std::string& output) {
    return output == "-" || has_extension(output, {".y4m"}) || names_raw_file(output) ||
           !muxer_for(output).empty();
}

FrameWriter::FrameWriter(const std::string& output, const std::string& input, const FrameReader& source,
                         const Options& options)
    : output_(output),
      input_(input),
      source_(source),
      is_raw_(output == "-" ? (options.format.empty() ? source.is_raw() : options.format != "y4m")
                            : names_raw_file(output)),
      asked_(options.format == "y4m" ? "" : options.format) {
    if (!asked_.empty() && (!is_raw_ || std::ranges::count(io::frame_format_names(), asked_) == 0))
        refuse("for frames, --format takes y4m, or on a pipe or in a .yuv or .raw file one of {}; it is '{}'",
               fmt::join(io::frame_format_names(), ", "), asked_);
    if (output != "-") target_ = draft_.emplace(output).file();
}

bool FrameWriter::can_copy() const {
    const std::string& name = source_.header().frames.name;
    return is_raw_ ? asked_.empty() || asked_ == name : !source_.is_raw();
}

void FrameWriter::start(const io::FrameFormat& frames, const std::string& y4m_line) {
    frames_ = frames;
    if (!muxer_for(output_).empty())
        target_ =
            (encoder_ = start_encoder(frames, output_, *draft_, source_.is_decoded() ? input_ : ""))->pipe();
    start_frame(y4m_line);
}

void FrameWriter::start_copy() {
    start(source_.header().frames, source_.first_line());
}

io::FrameFormat FrameWriter::format_for(const Image& result) const {
    const Shape& shape = result.shape();
    if (result.type() != Type::u8)
        refuse("cannot write '{}': a frame cannot hold {}; end with convert(u8), with a scale if need be",
               output_, name_of(result.type()));
    io::FrameFormat frames = source_.header().frames;
    frames.size = {static_cast<int>(shape.width), static_cast<int>(shape.height)};
    if (!frames.yuv()) frames.range = YuvRange::limited;
    if (!asked_.empty()) {
        frames.name = asked_;
    } else if (shape.channels == 1) {
        frames.name = "gray";
    } else if (is_raw_ && !frames.yuv()) {
        frames.name = shape.channels == 4 ? "rgba" : "rgb";
    } else if (!is_raw_ && frames.name != "i444") {
        frames.name = is_one_of(frames.name, {"i422", "yuyv", "uyvy"}) ? "i422" : "i420";
    }
    if (frames.name == "gray") frames.range = YuvRange::full;
    if (shape.batch != 1 || (frames.yuv() ? shape.channels % 2 == 0 : shape.channels != frames.channels()))
        refuse("cannot write '{}': frames of {} cannot hold {}; end with cvt_color or reorder_channels",
               output_, frames.name, describe(shape));
    return frames;
}

std::vector<Image> FrameWriter::encode(const Image& result) {
    const io::FrameFormat frames = format_for(result);
    if (!frames_) start(frames, io::y4m_header_for(frames, source_.header()));
    if (frames.name != frames_->name || frames.size.width != frames_->size.width ||
        frames.size.height != frames_->size.height)
        refuse("cannot write '{}': the frames change from {}x{} to {}", output_, frames_->size.width,
               frames_->size.height, describe(result.shape()));
    const auto yuv = frames.yuv();
    if (!yuv) return {result};
    if (!is_one_of(frames.name, {"i420", "i422", "i444"}))
        return {to_yuv(result, *yuv, frames.matrix, frames.range)};
    const auto [y, u, v] = to_yuv_planes(result, *yuv, frames.matrix, frames.range);
    return {y, u, v};
}

void FrameWriter::start_frame(std::string_view y4m_line) {
    if (!is_raw_) write_bytes(target_, y4m_line);
}

void FrameWriter::write(const ConstView& part) {
    if (part.pitch() == part.row_bytes())
        return write_bytes(
            target_, io::bytes_at(part.data, part.row_bytes() * static_cast<std::size_t>(part.shape.height)));
    for (std::int64_t row = 0; row < part.shape.height; ++row)
        write_bytes(target_, io::bytes_at(io::row_of(part, row), part.row_bytes()));
}

void FrameWriter::end_frame() {
    if (std::fflush(target_) == 0 && std::ferror(target_) == 0) return;
    if (encoder_) fail("cannot write '{}': ffmpeg has stopped", output_);
    if (errno != EPIPE) fail("cannot write '{}': {}", output_, system_reason());
    std::clearerr(target_);
    throw ReaderHasLeft();
}

void FrameWriter::finish() {
    if (!frames_) start(source_.header().frames, source_.first_line());
    end_frame();
    if (encoder_ && !encoder_->finish()) fail("cannot write '{}': ffmpeg failed", output_);
    if (draft_) draft_->commit();
}

}  // namespace cloom::cli
