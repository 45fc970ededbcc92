#include "video/reader.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/codecs.hpp"
#include "video/video.hpp"

namespace cloom::cli {
namespace {

/// What a Y4M header would say of the raw frames.
io::Y4mHeader raw_header(const Options& options) {
    const std::vector<std::string> sides = split(lower_case(options.size), 'x');
    std::string rate = options.rate;
    std::ranges::replace(rate, '/', ':');
    if (rate.find_first_not_of("0123456789:") != std::string::npos || rate.find_first_of("0:") == 0)
        refuse("--rate takes a whole number or a fraction, such as 30000/1001, but got '{}'", options.rate);
    try {
        if (sides.size() != 2) fail("it is '{}'", options.size);
        io::Y4mHeader header =
            io::parse_y4m_header(fmt::format("{} W{} H{} F{}{} Ip", io::y4m_magic, sides[0], sides[1], rate,
                                             rate.find(':') == std::string::npos ? ":1" : ""));
        header.frames.name = options.raw;
        if (options.raw == "gray") header.frames.range = YuvRange::full;
        return header;
    } catch (const Error& error) {
        refuse("--raw needs --size WxH, such as 1280x720: {}", error.what());
    }
}

YuvMatrix matrix_in(const std::string& input) {
    const std::string name = probe(input, "color_space");
    if (name.starts_with("bt2020"))
        fail("its matrix is {}, which cloom lacks; --matrix bt709 is the nearest", name);
    return name == "bt709" ? YuvMatrix::bt709 : YuvMatrix::bt601;
}

}  // namespace

bool is_video(const std::string& input, const Options& options) {
    if (input == "-" || !options.raw.empty()) return true;
    const std::string start = start_of_file(input);
    // A pipe cannot be looked into, so its name must say.
    return start.empty() ? lower_case(input).ends_with(".y4m")
                         : start.starts_with(io::y4m_magic) || is_container(start);
}

Image first_frame(const std::string& input, const Options& options) {
    FrameReader reader(input, options);
    if (!reader.next()) fail("cannot read '{}': it has no frame", input);
    Stream stream;
    return reader.upload(stream);
}

FrameReader::FrameReader(const std::string& input, const Options& options) : input_(input) {
    if (!options.raw.empty()) header_ = raw_header(options);
    if (input != "-") source_ = (file_ = open_file(input)).get();
    try {
        if (options.raw.empty()) open(options);
        io::Sink{{}, options.loading}.admit({header_.frames.size.width, header_.frames.size.height});
    } catch (const Error& error) {
        fail("cannot read '{}': {}", input, error.what());
    }
    if (!options.matrix.empty())
        header_.frames.matrix = options.matrix == "bt709" ? YuvMatrix::bt709 : YuvMatrix::bt601;
    if (!options.range.empty())
        header_.frames.range = options.range == "full" ? YuvRange::full : YuvRange::limited;
}

void FrameReader::open(const Options& options) {
    YuvMatrix matrix = YuvMatrix::bt601;
    if (file_ && is_container(start_of_file(input_))) {
        if (options.matrix.empty()) matrix = matrix_in(input_);
        if (const std::string samples = probe(input_, "pix_fmt");
            samples.ends_with("le") || samples.ends_with("be"))
            fmt::print(stderr, "cloom: '{}' is {}, and is reduced to 8 bits\n", input_, samples);
        source_ = (decoder_ = start_decoder(input_))->pipe();
    }
    first_line_ = read_line();
    if (first_line_.empty()) fail("{}", decoder_ ? "ffmpeg cannot decode it" : "it is empty");
    header_ = io::parse_y4m_header(first_line_.substr(0, first_line_.find('\n')));
    if (!first_line_.ends_with('\n'))
        fail("the Y4M header is cut short, or longer than {} bytes", io::longest_y4m_line);
    header_.frames.matrix = matrix;
}

std::string FrameReader::read_line() {
    std::string line;
    for (int byte = 0;
         byte != '\n' && line.size() < io::longest_y4m_line && (byte = std::getc(source_)) != EOF;)
        line += static_cast<char>(byte);
    return line;
}

void FrameReader::cut_short() const {
    if (std::ferror(source_) != 0) fail("cannot read '{}': {}", input_, system_reason());
    fail("cannot read '{}': it is cut short after {} whole frame{}{}", input_, frames_,
         frames_ == 1 ? "" : "s", is_raw() ? "; are --raw and --size right?" : "");
}

bool FrameReader::next() {
    if (std::ungetc(std::getc(source_), source_) == EOF) {
        if (std::ferror(source_) != 0 || (decoder_ && !decoder_->finish()))
            fail("cannot read '{}': it is damaged after {} frames", input_, frames_);
        return false;
    }
    if (is_raw()) return true;
    frame_line_ = read_line();
    if (std::feof(source_) != 0) cut_short();
    if (!frame_line_.starts_with("FRAME") || !frame_line_.ends_with('\n'))
        fail("cannot read '{}': frame {} does not start with a FRAME line", input_, frames_);
    return true;
}

void FrameReader::read(const View& target) {
    const bool is_packed = target.pitch() == target.row_bytes();
    const std::size_t piece =
        target.row_bytes() * static_cast<std::size_t>(is_packed ? target.shape.height : 1);
    for (std::int64_t row = 0; row < (is_packed ? 1 : target.shape.height); ++row) {
        if (std::fread(io::row_of(target, row), 1, piece, source_) != piece) cut_short();
    }
    ++frames_;
}

Image FrameReader::upload(Stream& stream) {
    const io::FrameFormat& frames = header_.frames;
    const auto take = [&](const Shape& shape) {
        return stream.upload(Type::u8, shape, [&](const View& target) { read(target); });
    };
    if (const auto yuv = frames.yuv())
        return from_yuv(take({frames.bytes()}), *yuv, frames.matrix, frames.range, frames.size);
    if (frames.channels() == 0)
        fail(
            "cannot read '{}': its frames are {}, which can only be copied; convert them with ffmpeg's "
            "-pix_fmt yuv420p",
            input_, frames.name);
    const Image picture = take({frames.size.width, frames.size.height, frames.channels()});
    return frames.channels() == 1 && frames.range == YuvRange::limited
               ? convert(picture, Type::u8, 255.0 / 219, -16 * 255.0 / 219)
               : picture;
}

}  // namespace cloom::cli
