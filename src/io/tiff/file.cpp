#include "io/tiff/file.hpp"

#ifdef CLOOM_HAS_TIFF

#include "base/fail.hpp"
#include "base/text.hpp"

#include <array>
#include <cstring>

namespace cloom::detail::io {

Tiff::Tiff(std::string_view content, const char* mode) : given_(content), reading_(*mode == 'r') {
    constexpr tmsize_t largest_allocation = 1 << 30;
    const auto options = destroyed_by<TIFFOpenOptionsFree>(TIFFOpenOptionsAlloc());
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), largest_allocation);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
    // Unless the file is mapped, libtiff 4.5 takes small uncompressed tiles for damaged ones.
    tiff_.reset(TIFFClientOpenExt(
        "TIFF", mode, this, read, write, seek, [](thandle_t) { return 0; }, size, map,
        [](thandle_t, void*, toff_t) {}, options.get()));
    require(tiff_ != nullptr);
}

void Tiff::require(bool succeeded) const {
    if (succeeded) return;
    if (!reading_) fail("{}", message_);
    const std::string said = lower_case(message_);
    const bool is_rare =
        std::ranges::any_of(std::array{"support", "not implemented", "not configured", "sorry", "handle"},
                            [&](const char* words) { return said.find(words) != std::string::npos; });
    fail("{}: {}", is_rare ? "libtiff does not read this kind of TIFF" : "the TIFF is damaged", message_);
}

toff_t Tiff::seek(thandle_t handle, toff_t offset, int origin) {
    return self(handle).place_ = offset + (origin == SEEK_END   ? size(handle)
                                           : origin == SEEK_CUR ? self(handle).place_
                                                                : 0);
}

tmsize_t Tiff::read(thandle_t handle, void* data, tmsize_t count) {
    const std::size_t taken = part_of(self(handle).content(), self(handle).place_)
                                  .copy(static_cast<char*>(data), static_cast<std::size_t>(count));
    self(handle).place_ += taken;
    return static_cast<tmsize_t>(taken);
}

tmsize_t Tiff::write(thandle_t handle, void* data, tmsize_t count) {
    std::string& written = self(handle).written_;
    const auto end = static_cast<std::size_t>(seek(handle, static_cast<toff_t>(count), SEEK_CUR));
    written.resize(std::max(written.size(), end));
    std::memcpy(&written[end - static_cast<std::size_t>(count)], data, static_cast<std::size_t>(count));
    return count;
}

int Tiff::map(thandle_t handle, void** data, toff_t* count) {
    *data = const_cast<char*>(self(handle).given_.data());
    *count = size(handle);
    return self(handle).reading_ ? 1 : 0;
}

int Tiff::on_error(TIFF*, void* handle, const char*, const char* format, va_list arguments) {
    std::array<char, 256> message{};
    static_cast<void>(std::vsnprintf(message.data(), message.size(), format, arguments));
    self(handle).message_ = message.data();
    return 1;
}

int Tiff::on_warning(TIFF* tiff, void* handle, const char* module, const char* format, va_list arguments) {
    const std::string_view source = module != nullptr ? module : "";
    if (source != "JPEGLib" && source != "LibJpeg" && !source.starts_with("Fax")) return 1;
    const std::string before = self(handle).message_;
    on_error(tiff, handle, module, format, arguments);
    // As in a JPEG file, these lose no pixel.
    for (const char* harmless : {"extraneous bytes", "JFIF", "Adobe color", "sequential JPEG"}) {
        if (self(handle).message_.find(harmless) != std::string::npos) self(handle).message_ = before;
    }
    return 1;
}

}  // namespace cloom::detail::io

#endif
