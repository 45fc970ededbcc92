#include "base/fail.hpp"
#include "io/video/streams.hpp"

#include <cerrno>

namespace cloom::detail::io {
namespace {

class PlainSink : public FrameSink {
public:
    PlainSink(std::FILE* file, const StreamFacts& source, std::optional<std::string> raw_format)
        : file_(file), source_(source), raw_format_(std::move(raw_format)) {}

    FrameFormat format_for(const Content& content) override {
        const FrameFormat& stored = source_.frames;
        FrameFormat frames{name_for(content), content.size, stored.matrix,
                           stored.is_yuv() ? stored.range : YuvRange::limited};
        if (!frames.is_yuv()) frames.range = YuvRange::full;
        if (content.is_deep && raw_format_ && (is_asked() || stored.bits == 8))
            refuse("raw frames of {} cannot hold u16; end with convert(u8), with a scale if need be",
                   frames.name);
        if (content.is_deep)
            frames.bits = stored.bits > 8 && (stored.bits != 14 || frames.is_yuv()) ? stored.bits : 16;
        // Few programs read Y4M with alpha, so only such a stream makes another.
        frames.has_alpha_plane = source_.kind == StreamFacts::Kind::y4m && stored.has_alpha_plane &&
                                 content.channels == 4 && frames.name == stored.name && !content.is_deep &&
                                 !is_asked();
        if (frames.is_yuv() ? content.channels == 4 && !frames.has_alpha_plane
                            : content.channels != frames.channels())
            refuse("frames of {} cannot hold {} channel{}; end with cvt_color or reorder_channels{}",
                   frames.name, content.channels, content.channels == 1 ? "" : "s",
                   content.channels == 4 ? ", or keep alpha in .mov, .mkv or .webm" : "");
        return frames;
    }

    bool can_copy() override {
        const FrameFormat& stored = source_.frames;
        if (is_asked()) return *raw_format_ == stored.name && stored.bits == 8 && !stored.has_alpha_plane;
        if (source_.kind == StreamFacts::Kind::container)
            return stored.name == "gray" ||
                   (stored.name == source_.planar_format() && !stored.has_alpha_plane);
        return raw_format_ || source_.kind == StreamFacts::Kind::y4m;
    }

    void start(const StreamFacts& video, const std::function<Timing()>& measure) override {
        if (raw_format_) return;
        if (!video.y4m_line.empty()) return write_bytes(file_, video.y4m_line);
        const bool has_model = source_.kind == StreamFacts::Kind::y4m;
        Y4mHeader model = has_model ? parse_y4m_header(source_.y4m_line) : Y4mHeader();
        if (!has_model || video.rate != source_.rate || model.ratio('F') > 0)
            model.set_ratio('F', measure().average_rate);
        if (!has_model || model.frames.is_interlaced)
            model.set_field('I', video.fields == FieldOrder::progressive ? "p"
                                 : video.fields == FieldOrder::top_first ? "t"
                                                                         : "b");
        if (video.pixel_aspect > 0) model.set_ratio('A', video.pixel_aspect);
        // FFmpeg's codes for chroma on the left, and at the top left.
        if (video.chroma_location == 1 || video.chroma_location == 3)
            model.colours = video.chroma_location == 1 ? "420mpeg2" : "420paldv";
        write_bytes(file_, y4m_header_for(video.frames, model));
    }

    void start_frame(double, std::string_view y4m_line) override {
        if (!raw_format_) write_bytes(file_, y4m_line);
    }

    void write_plane(std::size_t, const ConstView& plane) override {
        if (plane.pitch() == plane.row_bytes())
            return write_bytes(file_, bytes_at(plane.data, plane.row_bytes() *
                                                               static_cast<std::size_t>(plane.shape.height)));
        for (std::int64_t row = 0; row < plane.shape.height; ++row)
            write_bytes(file_, bytes_at(row_of(plane, row), plane.row_bytes()));
    }

    void end_frame() override {
        if (std::fflush(file_) == 0 && std::ferror(file_) == 0) return;
        if (errno != EPIPE) fail("{}", system_reason());
        std::clearerr(file_);
        throw PipeClosed("the pipe is closed");
    }

    void finish(bool) override { end_frame(); }

private:
    bool is_asked() const { return raw_format_ && !raw_format_->empty(); }

    std::string name_for(const Content& content) const {
        if (is_asked()) return *raw_format_;
        if (content.channels == 1) return "gray";
        const bool is_decoded = source_.kind == StreamFacts::Kind::container;
        if (raw_format_ && source_.frames.is_yuv() && source_.kind == StreamFacts::Kind::raw)
            return source_.frames.name;
        if (!raw_format_ || source_.frames.is_yuv() || (is_decoded && source_.frames.name != "gray"))
            return source_.planar_format();
        return content.channels == 4 ? "rgba" : "rgb";
    }

    std::FILE* file_;
    const StreamFacts& source_;
    std::optional<std::string> raw_format_;
};

}  // namespace

std::string StreamFacts::planar_format() const {
    if (!frames.is_yuv()) return kind == Kind::container && frames.name != "gray" ? "i444" : "i420";
    const Size shift = frames.chroma_shift();
    return shift.width == 0 ? "i444" : shift.height == 0 ? "i422" : "i420";
}

std::unique_ptr<FrameSink> open_plain_sink(std::FILE* file, const StreamFacts& source,
                                           std::optional<std::string> raw_format) {
    return std::make_unique<PlainSink>(file, source, std::move(raw_format));
}

}  // namespace cloom::detail::io
