#include "base/fail.hpp"
#include "io/video/streams.hpp"

namespace cloom::detail::io {
namespace {

class PlainSource : public FrameSource {
public:
    PlainSource(const std::filesystem::path& path, const VideoReadOptions& options) : path_(path) {
        if (path != "-") stream_ = (file_ = open_file(path)).get();
        if (options.raw.empty()) {
            read_header();
            return;
        }
        facts = {StreamFacts::Kind::raw, options.raw, {options.raw, options.size}};
        if (!facts.frames.is_yuv()) facts.frames.range = YuvRange::full;
        if (options.rate > 0) facts.rate = options.rate;
    }

    std::optional<double> next() override {
        if (std::ungetc(std::getc(stream_), stream_) == EOF) {
            if (std::ferror(stream_) != 0) cut_short();
            return std::nullopt;
        }
        ++index_;
        if (!is_raw()) {
            line_ = read_line();
            if (std::feof(stream_) != 0) cut_short();
            if (!line_.starts_with("FRAME") || !line_.ends_with('\n'))
                fail("frame {} does not start with a FRAME line", index_);
        }
        return static_cast<double>(index_) / facts.rate;
    }

    void read_plane(std::size_t, const View& target) override {
        const bool is_packed = target.pitch() == target.row_bytes();
        const std::size_t piece =
            target.row_bytes() * static_cast<std::size_t>(is_packed ? target.shape.height : 1);
        for (std::int64_t row = 0; row < (is_packed ? 1 : target.shape.height); ++row) {
            if (std::fread(row_of(target, row), 1, piece, stream_) != piece) cut_short();
        }
    }

    std::string_view y4m_line() const override { return line_; }

    Timing measure() const override {
        std::error_code no_file;
        const auto bytes = static_cast<std::int64_t>(std::filesystem::file_size(path_, no_file));
        if (no_file || !file_) return {0, facts.rate};
        const std::int64_t line = is_raw() ? 0 : std::ssize(line_);
        return {(bytes - std::ssize(facts.y4m_line)) / std::max<std::int64_t>(line + facts.frames.bytes(), 1),
                facts.rate};
    }

private:
    bool is_raw() const { return facts.kind == StreamFacts::Kind::raw; }

    std::string read_line() {
        std::string line;
        for (int byte = 0;
             byte != '\n' && line.size() < longest_y4m_line && (byte = std::getc(stream_)) != EOF;)
            line += static_cast<char>(byte);
        return line;
    }

    void read_header() {
        const std::string line = read_line();
        if (line.empty()) fail("it is empty");
        const Y4mHeader header = parse_y4m_header(line.substr(0, line.find('\n')));
        if (!line.ends_with('\n'))
            fail("the Y4M header is cut short, or longer than {} bytes", longest_y4m_line);
        facts = {StreamFacts::Kind::y4m, "Y4M", header.frames};
        facts.y4m_line = line;
        if (header.states_range)
            facts.color.range = header.frames.range == YuvRange::full ? "full" : "limited";
        if (header.ratio('F') > 0) facts.rate = header.ratio('F');
        facts.pixel_aspect = header.ratio('A');
        if (header.frames.is_interlaced)
            facts.fields = header.field('I') == "t" ? FieldOrder::top_first : FieldOrder::bottom_first;
    }

    [[noreturn]] void cut_short() const {
        if (std::ferror(stream_) != 0) fail("{}", system_reason());
        fail("it is cut short after {} whole frame{}{}", index_, index_ == 1 ? "" : "s",
             is_raw() ? "; are --raw and --size right?" : "");
    }

    std::filesystem::path path_;
    File file_;
    std::FILE* stream_ = stdin;
    std::string line_ = "FRAME\n";
    std::int64_t index_ = -1;
};

}  // namespace

std::unique_ptr<FrameSource> open_plain_source(const std::filesystem::path& path,
                                               const VideoReadOptions& options) {
    return std::make_unique<PlainSource>(path, options);
}

}  // namespace cloom::detail::io
