#include "video/ffmpeg.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/formats.hpp"

#include <map>

namespace cloom::cli {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view without_ffmpeg = "; install ffmpeg, or use Y4M, which needs none";

Words operator+(Words first, const Words& more) {
    first.insert(first.end(), more.begin(), more.end());
    return first;
}

/// The prefix keeps a name such as "http:a" or "-y" a file's name, and the list keeps a playlist off the
/// network.
Words reading(const std::string& input) {
    return {"-protocol_whitelist", "file", "-i", "file:" + input};
}

std::string extension_of(const std::filesystem::path& path) {
    return lower_case(path.extension().string());
}

}  // namespace

bool is_container(std::string_view start) {
    using namespace std::string_view_literals;
    constexpr std::size_t transport_packet = 188;
    const std::array magics{"????ftyp"sv,         "????moov"sv, "????wide"sv, "\x1a\x45\xdf\xa3"sv,
                            "RIFF????AVI "sv,     "OggS"sv,     "FLV\1"sv,    "\0\0\1\xba"sv,
                            "\x30\x26\xb2\x75"sv, "GIF8"sv};
    return std::ranges::any_of(magics, [&](auto magic) { return io::has_magic(start, magic); }) ||
           (start.size() > transport_packet && start[0] == 'G' && start[transport_packet] == 'G');
}

std::string muxer_for(const std::filesystem::path& output) {
    static const std::map<std::string, std::string> muxers{
        {".mp4", "mp4"},   {".m4v", "mp4"}, {".mov", "mov"},  {".mkv", "matroska"},
        {".webm", "webm"}, {".avi", "avi"}, {".ts", "mpegts"}};
    const auto found = muxers.find(extension_of(output));
    return found != muxers.end() ? found->second : "";
}

std::string probe(const std::string& input, const std::string& entry) {
    Piped prober(Words{"ffprobe", "-v", "error", "-select_streams", "v:0", "-show_entries", "stream=" + entry,
                       "-of", "default=nw=1:nk=1"} +
                     reading(input),
                 Piped::Way::from, without_ffmpeg);
    std::string answer(256, '\0');
    answer.resize(std::fread(answer.data(), 1, answer.size(), prober.pipe()));
    if (!prober.finish() || answer.empty()) fail("ffmpeg finds no video in it");
    return answer.substr(0, answer.find('\n'));
}

std::unique_ptr<Piped> start_decoder(const std::string& input) {
    return std::make_unique<Piped>(
        Words{"ffmpeg", "-v", "error", "-nostdin", "-xerror"} + reading(input) +
            Words{"-map", "0:v:0", "-vf", "format=yuv420p|yuv422p|yuv444p|yuvj420p|yuvj422p|yuvj444p|gray",
                  "-f", "yuv4mpegpipe", "pipe:1"},
        Piped::Way::from, without_ffmpeg);
}

std::unique_ptr<Piped> start_encoder(const io::FrameFormat& frames, const std::string& output,
                                     const Draft& draft, const std::string& original) {
    Words words{"ffmpeg", "-v", "error", "-f", "yuv4mpegpipe", "-i", "pipe:0"};
    if (!original.empty()) {
        words = words + reading(original) + Words{"-map", "0:v", "-map", "1:a?"};
        // Sound is encoded anew only for a container that may not hold it as it is.
        if (extension_of(original) == extension_of(output) || muxer_for(output) == "matroska")
            words = words + Words{"-c:a", "copy"};
    }
    // Players lack gray, and encoders cannot halve an odd size.
    if (frames.size.width % 2 != 0 || frames.size.height % 2 != 0)
        words = words + Words{"-pix_fmt", "yuv444p"};
    else if (frames.name == "gray")
        words = words + Words{"-pix_fmt", "yuv420p"};
    words = words + Words{"-vf", frames.matrix == YuvMatrix::bt709 ? "setparams=colorspace=bt709"
                                                                   : "setparams=colorspace=smpte170m"};
    return std::make_unique<Piped>(
        words + Words{"-f", muxer_for(output), "-y", "file:" + draft.address().string()}, Piped::Way::to,
        without_ffmpeg);
}

}  // namespace cloom::cli
