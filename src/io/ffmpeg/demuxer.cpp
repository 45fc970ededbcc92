#include "io/ffmpeg/demuxer.hpp"

#include "base/fail.hpp"
#include "io/video/completeness.hpp"

#include <cmath>

namespace cloom::detail::io::CLOOM_FFMPEG {
namespace {

bool is_picture_or_sound(const AVStream& stream) {
    return stream.codecpar->codec_type == AVMEDIA_TYPE_VIDEO ||
           stream.codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
}

}  // namespace

Demuxer::Demuxer(const std::filesystem::path& path)
    : packet_(own(av().av_packet_alloc())), is_cut_short_(is_cut_short(path)) {
    AVFormatContext* file = own(av().avformat_alloc_context()).release();
    file->opaque = &log_;
    // The prefix keeps a name such as "http:a" a file's name, and the lists keep a playlist from opening
    // anything.
    av().av_opt_set(file, "protocol_whitelist", "file", 0);
    av().av_opt_set(file, "format_whitelist",
                    "mov,matroska,avi,ogg,flv,live_flv,mpeg,mpegts,asf,mxf,ivf,nut,gif", 0);
    const std::string_view what = is_cut_short_ ? "it is cut short" : "FFmpeg cannot open it";
    log_.require(av().avformat_open_input(&file, ("file:" + path.string()).c_str(), nullptr, nullptr), what);
    file_.reset(file);
    log_.take_error();
    // Older versions of FFmpeg lose the container's colour tags here, if the codec states none.
    std::vector<AVCodecParameters> stated;
    for (const AVStream* stream : streams()) stated.push_back(*stream->codecpar);
    log_.require(av().avformat_find_stream_info(file, nullptr), what);
    for (std::size_t i = 0; i < stated.size(); ++i) {
        AVCodecParameters& found = *streams()[i]->codecpar;
        if (found.color_space == AVCOL_SPC_UNSPECIFIED) found.color_space = stated[i].color_space;
        if (found.color_primaries == AVCOL_PRI_UNSPECIFIED) found.color_primaries = stated[i].color_primaries;
        if (found.color_trc == AVCOL_TRC_UNSPECIFIED) found.color_trc = stated[i].color_trc;
    }
    if (is_broadcast() && file->start_time != AV_NOPTS_VALUE)
        shift_ = -static_cast<double>(file->start_time) / AV_TIME_BASE;
}

AVStream& Demuxer::video() const {
    AVStream* found = nullptr;
    for (AVStream* stream : streams()) {
        // An animated AVIF has a still picture first.
        if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
            (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0 &&
            (found == nullptr || (found->nb_frames == 1 && stream->nb_frames > 1)))
            found = stream;
    }
    if (found == nullptr) fail("{}", is_cut_short_ ? "it is cut short" : "there is no video in it");
    return *found;
}

AVPacket* Demuxer::next() {
    while (!has_ended_) {
        av().av_packet_unref(packet_.get());
        const int status = av().av_read_frame(file(), packet_.get());
        if (status == AVERROR(EAGAIN) ||
            (status >= 0 && !is_picture_or_sound(*streams()[packet_->stream_index])))
            continue;
        if (status >= 0 && (packet_->flags & AV_PKT_FLAG_CORRUPT) == 0) {
            if (is_broadcast()) shift_times();
            return packet_.get();
        }
        has_ended_ = true;
        // The Matroska reader passes over what it cannot read, and only says so.
        const std::string said = log_.take_error();
        const bool has_skipped =
            !said.empty() && std::string_view(file_->iformat->name).starts_with("matroska");
        if (is_cut_short_ || said.starts_with("File ended"))
            damage_ = "it is cut short";
        else if (status != AVERROR_EOF || has_skipped)
            damage_ = said.empty() ? "it is damaged or cut short" : fmt::format("it is damaged ({})", said);
    }
    return nullptr;
}

void Demuxer::shift_times() {
    // The limits of a step are those of the ffmpeg program.
    constexpr double furthest_back = 0.1, furthest_ahead = 10;
    const double tick = av_q2d(streams()[packet_->stream_index]->time_base);
    if (packet_->dts != AV_NOPTS_VALUE) {
        const double stored = static_cast<double>(packet_->dts) * tick;
        const double due = due_.try_emplace(packet_->stream_index, stored + shift_).first->second;
        if (stored + shift_ < due - furthest_back || stored + shift_ > due + furthest_ahead)
            shift_ = due - stored;
        due_[packet_->stream_index] = stored + shift_ + static_cast<double>(packet_->duration) * tick;
    }
    for (std::int64_t* time : {&packet_->pts, &packet_->dts}) {
        if (*time != AV_NOPTS_VALUE) *time += std::llround(shift_ / tick);
    }
}

}  // namespace cloom::detail::io::CLOOM_FFMPEG
