#include "io/ffmpeg/library.hpp"

#include "base/fail.hpp"

#include "base/shared_library.hpp"
#include "base/system.hpp"
#include "base/text.hpp"

#include <array>
#include <mutex>
#include <set>

namespace cloom::detail::io::CLOOM_FFMPEG {
namespace {

SharedLibrary open_ffmpeg_library(std::string_view name, int version) {
    if (this_system() == System::windows) return SharedLibrary(fmt::format("{}-{}.dll", name, version));
    if (this_system() == System::macos) return SharedLibrary(fmt::format("lib{}.{}.dylib", name, version));
    return SharedLibrary(fmt::format("lib{}.so.{}", name, version));
}

template <class Pointer>
void find_in(const SharedLibrary& library, const char* name, Pointer& function) {
    function = library.find<Pointer>(name);
    if (function == nullptr) fail("this FFmpeg lacks the function {}", name);
}

struct Logs {
    std::mutex mutex;
    std::set<void*> live;
};

/// Never destroyed, since a codec's thread may still speak at exit.
Logs& logs() {
    static auto* const all = new Logs;
    return *all;
}

}  // namespace

const Ffmpeg& av() {
    static const Ffmpeg functions = [] {
        Ffmpeg found{};
#define CLOOM_FIND(name) find_in(library, #name, found.name);
        SharedLibrary library = open_ffmpeg_library("avutil", LIBAVUTIL_VERSION_MAJOR);
        CLOOM_AVUTIL(CLOOM_FIND)
        library = open_ffmpeg_library("swresample", LIBSWRESAMPLE_VERSION_MAJOR);
        CLOOM_SWRESAMPLE(CLOOM_FIND)
        library = open_ffmpeg_library("avcodec", LIBAVCODEC_VERSION_MAJOR);
        CLOOM_AVCODEC(CLOOM_FIND)
        library = open_ffmpeg_library("avformat", LIBAVFORMAT_VERSION_MAJOR);
        CLOOM_AVFORMAT(CLOOM_FIND)
#undef CLOOM_FIND
        return found;
    }();
    [[maybe_unused]] static const bool is_logging = (functions.av_log_set_callback(AvLog::receive), true);
    return functions;
}

Containers containers() {
    av();
    return {open_container_source, open_container_sink};
}

void FreeAv::operator()(AVFormatContext* file) const {
    if (file->iformat != nullptr) return av().avformat_close_input(&file);
    av().avio_closep(&file->pb);
    av().avformat_free_context(file);
}

AvLog::AvLog() {
    const std::scoped_lock lock(logs().mutex);
    logs().live.insert(this);
}

AvLog::~AvLog() {
    const std::scoped_lock lock(logs().mutex);
    logs().live.erase(this);
}

void AvLog::receive(void* context, int level, const char* format, va_list arguments) {
    if (context == nullptr || level > AV_LOG_INFO) return;
    const AVClass* kind = *static_cast<const AVClass**>(context);
    void* const opaque = kind == av().avformat_get_class()  ? static_cast<AVFormatContext*>(context)->opaque
                         : kind == av().avcodec_get_class() ? static_cast<AVCodecContext*>(context)->opaque
                                                            : nullptr;
    const std::scoped_lock lock(logs().mutex);
    if (!logs().live.contains(opaque)) return;
    AvLog& log = *static_cast<AvLog*>(opaque);
    // A decoder that works on several threads may mark no frame as damaged, and only say so.
    const std::string_view words = format;
    if (words.starts_with("concealing") || words.find("CRC mismatch") != std::string_view::npos)
        log.has_concealed_ = true;
    if (level > AV_LOG_ERROR) return;
    std::array<char, 256> message{};
    static_cast<void>(std::vsnprintf(message.data(), message.size(), format, arguments));
    if (!trim(message.data()).empty()) log.error_ = trim(message.data());
}

std::string AvLog::take_error() {
    const std::scoped_lock lock(logs().mutex);
    return std::exchange(error_, "");
}

bool AvLog::has_concealed() const {
    const std::scoped_lock lock(logs().mutex);
    return has_concealed_;
}

int AvLog::require(int status, std::string_view what) {
    if (status >= 0) return status;
    std::array<char, AV_ERROR_MAX_STRING_SIZE> reason{};
    av().av_strerror(status, reason.data(), reason.size());
    const std::string said = take_error();
    fail("{}: {}", what, said.empty() ? reason.data() : said.c_str());
}

AvOwner<AVCodecContext> open_decoder(const AVStream& stream, AvLog& log, const char* name) {
    const AVCodecID id = stream.codecpar->codec_id;
    const AVCodec* codec = av().avcodec_find_decoder_by_name(name);
    if (codec == nullptr) codec = av().avcodec_find_decoder(id);
    if (codec == nullptr) fail("this FFmpeg has no decoder for the codec {}", av().avcodec_get_name(id));
    auto decoder = own(av().avcodec_alloc_context3(codec));
    log.require(av().avcodec_parameters_to_context(decoder.get(), stream.codecpar),
                "the decoder does not start");
    decoder->opaque = &log;
    decoder->pkt_timebase = stream.time_base;
    decoder->thread_count = 0;
    // Most decoders hide damage unless told not to. That for H.264 reports it, and would stop at harmless
    // slips.
    if (id != AV_CODEC_ID_H264 && codec->type == AVMEDIA_TYPE_VIDEO)
        decoder->err_recognition |= AV_EF_EXPLODE;
    log.require(av().avcodec_open2(decoder.get(), codec, nullptr), "the decoder does not start");
    return decoder;
}

}  // namespace cloom::detail::io::CLOOM_FFMPEG
