#pragma once

#include "io/ffmpeg/library.hpp"

#include <map>

namespace cloom::detail::io::CLOOM_FFMPEG {

/// The packets of a file. The times of a broadcast stream, which start anywhere and may jump, are made to
/// start at 0 and to run on.
class Demuxer {
public:
    explicit Demuxer(const std::filesystem::path& path);

    AVFormatContext* file() const { return file_.get(); }
    std::span<AVStream* const> streams() const { return {file_->streams, file_->nb_streams}; }
    /// The first that is no cover picture. Throws if there is none.
    AVStream& video() const;
    bool is_broadcast() const { return (file_->iformat->flags & AVFMT_TS_DISCONT) != 0; }

    /// Null at the end, and at damage. It is valid until the next call.
    AVPacket* next();
    /// Once `next` has given null, why it came early; empty if it did not.
    const std::string& damage() const { return damage_; }

private:
    void shift_times();

    AvLog log_;
    AvOwner<AVFormatContext> file_;
    AvOwner<AVPacket> packet_;
    bool is_cut_short_;
    bool has_ended_ = false;
    std::string damage_;
    double shift_ = 0;
    /// For each stream, when its next packet is due.
    std::map<int, double> due_;
};

}  // namespace cloom::detail::io::CLOOM_FFMPEG
