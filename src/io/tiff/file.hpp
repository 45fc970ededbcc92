#pragma once

#include "io/codecs.hpp"

#ifdef CLOOM_HAS_TIFF

#include <tiffio.h>

namespace cloom::detail::io {

/// libtiff on bytes in memory, with its errors turned into exceptions.
class Tiff {
public:
    /// `mode` is that of `TIFFOpen`.
    Tiff(std::string_view content, const char* mode);
    Tiff(const Tiff&) = delete;
    Tiff& operator=(const Tiff&) = delete;

    TIFF* get() const { return tiff_.get(); }
    std::string_view content() const { return reading_ ? given_ : written_; }

    void require(bool succeeded) const;

    /// Runs a call that decodes pixels. Some codecs report damage and then paint over it, which counts as
    /// a failure here.
    template <class Call>
    void decode(const Call& call) {
        message_.clear();
        const bool succeeded = call();
        require(succeeded && message_.empty());
    }

    template <class T>
    T field(ttag_t tag, T unless_given = 0) const {
        TIFFGetFieldDefaulted(get(), tag, &unless_given);
        return unless_given;
    }
    int short_field(ttag_t tag, int unless_given = 0) const {
        return field(tag, static_cast<std::uint16_t>(unless_given));
    }

    template <class... Values>
    void set(ttag_t tag, Values... values) const {
        require(TIFFSetField(get(), tag, values...) != 0);
    }

private:
    static Tiff& self(thandle_t handle) { return *static_cast<Tiff*>(handle); }
    static toff_t size(thandle_t handle) { return self(handle).content().size(); }
    static toff_t seek(thandle_t handle, toff_t offset, int origin);
    static tmsize_t read(thandle_t handle, void* data, tmsize_t count);
    static tmsize_t write(thandle_t handle, void* data, tmsize_t count);
    static int map(thandle_t handle, void** data, toff_t* count);
    static int on_error(TIFF*, void* handle, const char* module, const char* format, va_list arguments);
    static int on_warning(TIFF*, void* handle, const char* module, const char* format, va_list arguments);

    std::string_view given_;
    std::string written_;
    toff_t place_ = 0;
    bool reading_;
    std::string message_;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

/// The type that holds the samples of the current directory. Throws if there is none.
Type tiff_sample_type(const Tiff& tiff);

/// Reads every sample of every pixel, as a number of that type: from tiles or strips, interleaved or in
/// planes. The view has as many channels as the file has samples, which may be more than four.
void read_tiff_samples(Tiff& tiff, const View& samples);

}  // namespace cloom::detail::io

#endif
