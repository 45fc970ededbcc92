// What FFmpeg has changed from 5.1 to 8.
#include "io/ffmpeg/library.hpp"

namespace cloom::detail::io::CLOOM_FFMPEG {

#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)

EncoderLimits::EncoderLimits(const AVCodec& encoder) {
    const auto read = [&]<class T>(AVCodecConfig what, std::vector<T>& items) {
        const void* first = nullptr;
        int count = 0;
        av().avcodec_get_supported_config(nullptr, &encoder, what, 0, &first, &count);
        items.assign(static_cast<const T*>(first), static_cast<const T*>(first) + count);
    };
    read(AV_CODEC_CONFIG_PIX_FORMAT, pixel_formats);
    read(AV_CODEC_CONFIG_FRAME_RATE, frame_rates);
    read(AV_CODEC_CONFIG_SAMPLE_FORMAT, sample_formats);
    read(AV_CODEC_CONFIG_SAMPLE_RATE, sample_rates);
    read(AV_CODEC_CONFIG_CHANNEL_LAYOUT, channel_layouts);
}

#else

EncoderLimits::EncoderLimits(const AVCodec& encoder) {
    const auto read = [](const auto* item, auto& items, const auto& is_end) {
        for (; item != nullptr && !is_end(*item); ++item) items.push_back(*item);
    };
    read(encoder.pix_fmts, pixel_formats, [](AVPixelFormat format) { return format == AV_PIX_FMT_NONE; });
    read(encoder.supported_framerates, frame_rates, [](AVRational rate) { return rate.num == 0; });
    read(encoder.sample_fmts, sample_formats,
         [](AVSampleFormat format) { return format == AV_SAMPLE_FMT_NONE; });
    read(encoder.supported_samplerates, sample_rates, [](int rate) { return rate == 0; });
    read(encoder.ch_layouts, channel_layouts,
         [](const AVChannelLayout& layout) { return layout.nb_channels == 0; });
}

#endif

const std::int32_t* display_matrix(const AVStream& stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)
    const std::span all(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data);
#else
    const std::span all(stream.side_data, stream.nb_side_data);
#endif
    const auto found = std::ranges::find(all, AV_PKT_DATA_DISPLAYMATRIX, &AVPacketSideData::type);
    return found != all.end() && found->size >= 9 * sizeof(std::int32_t)
               ? reinterpret_cast<const std::int32_t*>(found->data)
               : nullptr;
}

#ifdef AV_FRAME_FLAG_INTERLACED

FieldOrder fields_of(const AVFrame& frame) {
    if ((frame.flags & AV_FRAME_FLAG_INTERLACED) == 0) return FieldOrder::progressive;
    return (frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0 ? FieldOrder::top_first
                                                              : FieldOrder::bottom_first;
}

void set_fields(AVFrame& frame, FieldOrder fields) {
    if (fields != FieldOrder::progressive) frame.flags |= AV_FRAME_FLAG_INTERLACED;
    if (fields == FieldOrder::top_first) frame.flags |= AV_FRAME_FLAG_TOP_FIELD_FIRST;
}

#else

FieldOrder fields_of(const AVFrame& frame) {
    if (frame.interlaced_frame == 0) return FieldOrder::progressive;
    return frame.top_field_first != 0 ? FieldOrder::top_first : FieldOrder::bottom_first;
}

void set_fields(AVFrame& frame, FieldOrder fields) {
    frame.interlaced_frame = fields != FieldOrder::progressive ? 1 : 0;
    frame.top_field_first = fields == FieldOrder::top_first ? 1 : 0;
}

#endif

}  // namespace cloom::detail::io::CLOOM_FFMPEG
