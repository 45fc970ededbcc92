#include "io/video/writer.hpp"

namespace cloom {

VideoReader::VideoReader(const std::filesystem::path& path, const VideoReadOptions& options)
    : reader_(std::make_shared<io::FrameReader>(path, options)) {}

std::optional<Frame> VideoReader::read() {
    return reader_->read();
}

FileInfo VideoReader::info() const {
    return reader_->info();
}

std::string VideoReader::notice() const {
    return reader_->notice();
}

VideoWriter::VideoWriter(const std::filesystem::path& path, const VideoWriteOptions& options)
    : writer_(std::make_unique<io::FrameWriter>(path, options,
                                                options.like != nullptr ? options.like->reader_ : nullptr)) {}

VideoWriter::VideoWriter(VideoWriter&&) noexcept = default;
VideoWriter& VideoWriter::operator=(VideoWriter&&) noexcept = default;
VideoWriter::~VideoWriter() = default;

void VideoWriter::write(const Image& image, std::optional<double> time) {
    writer_->write(image, time);
}

void VideoWriter::close() {
    writer_->finish();
    writer_->commit();
}

std::string VideoWriter::notice() const {
    return writer_->notice();
}

}  // namespace cloom
