#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/samples.hpp"
#include "io/codecs.hpp"

#ifdef CLOOM_HAS_TIFF

#include <tiffio.h>

#include <array>
#include <cstring>

namespace cloom::detail::io {
namespace {

/// libtiff on bytes in memory, with its errors turned into exceptions.
class Tiff {
public:
    Tiff(std::string_view content, const char* mode) : given_(content), reading_(*mode == 'r') {
        constexpr tmsize_t largest_allocation = 1 << 30;
        TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
        TIFFOpenOptionsSetMaxSingleMemAlloc(options, largest_allocation);
        TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, this);
        TIFFOpenOptionsSetWarningHandlerExtR(
            options, [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
        tiff_.reset(TIFFClientOpenExt(
            "TIFF", mode, this, read, write, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr,
            options));
        TIFFOpenOptionsFree(options);
        require(tiff_ != nullptr);
    }

    TIFF* get() const { return tiff_.get(); }
    std::string_view content() const { return reading_ ? given_ : written_; }

    void require(bool succeeded) const {
        if (!succeeded)
            fail("{}{}", reading_ ? "the TIFF is damaged, or of a kind that libtiff does not read: " : "",
                 message_.data());
    }

    template <class T>
    T field(ttag_t tag, T unless_given = 0) const {
        TIFFGetFieldDefaulted(get(), tag, &unless_given);
        return unless_given;
    }

private:
    static Tiff& self(thandle_t handle) { return *static_cast<Tiff*>(handle); }
    static toff_t size(thandle_t handle) { return self(handle).content().size(); }
    static toff_t seek(thandle_t handle, toff_t offset, int origin) {
        return self(handle).place_ = offset + (origin == SEEK_END   ? size(handle)
                                               : origin == SEEK_CUR ? self(handle).place_
                                                                    : 0);
    }
    static tmsize_t read(thandle_t handle, void* data, tmsize_t count) {
        const auto start = static_cast<std::size_t>(std::min(self(handle).place_, size(handle)));
        const std::size_t taken =
            self(handle).content().copy(static_cast<char*>(data), static_cast<std::size_t>(count), start);
        self(handle).place_ += taken;
        return static_cast<tmsize_t>(taken);
    }
    static tmsize_t write(thandle_t handle, void* data, tmsize_t count) {
        std::string& written = self(handle).written_;
        const auto end = static_cast<std::size_t>(seek(handle, static_cast<toff_t>(count), SEEK_CUR));
        written.resize(std::max(written.size(), end));
        std::memcpy(&written[end - static_cast<std::size_t>(count)], data, static_cast<std::size_t>(count));
        return count;
    }
    static int on_error(TIFF*, void* handle, const char*, const char* format, va_list arguments) {
        auto& message = self(handle).message_;
        static_cast<void>(std::vsnprintf(message.data(), message.size(), format, arguments));
        return 1;
    }

    std::string_view given_;
    std::string written_;
    toff_t place_ = 0;
    bool reading_;
    std::array<char, 256> message_{};
    std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

int sample_format(Type type) {
    return is_float(type) ? SAMPLEFORMAT_IEEEFP : lowest_of(type) < 0 ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
}

std::optional<Type> stored_type(const Tiff& tiff) {
    for (const Type type : all_types) {
        if (8 * size_of(type) == tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE) &&
            sample_format(type) == tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT))
            return type;
    }
    return std::nullopt;
}

bool has_alpha(const Tiff& tiff) {
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    return TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds) != 0 && count > 0 &&
           kinds[0] != EXTRASAMPLE_UNSPECIFIED;
}

/// Copies samples as they are stored: in tiles or in strips, and interleaved or in planes.
void read_samples(const Tiff& tiff, const View& image) {
    const bool tiled = TIFFIsTiled(tiff.get()) != 0;
    const int stored = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    const int planes = tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? stored : 1;
    const auto width = static_cast<std::uint32_t>(image.shape.width);
    const auto height = static_cast<std::uint32_t>(image.shape.height);
    const std::uint32_t columns = tiled ? tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : width;
    const std::uint32_t rows = tiled ? tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH)
                                     : std::min(tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), height);
    if (columns == 0 || rows == 0 ||
        std::uint64_t{columns} * rows > std::max<std::uint64_t>(4 * image.shape.samples(), 1 << 24))
        fail("the TIFF is damaged: its tiles are {}x{}", columns, rows);
    const std::size_t size = size_of(image.type);
    const std::size_t from_step = size * (stored / planes);
    const std::size_t to_step = size * image.shape.channels;
    std::vector<unsigned char> block(from_step * columns * rows);
    const auto copy_block = [&](std::uint32_t left, std::uint32_t top, std::uint16_t plane) {
        const std::uint32_t index = tiled ? TIFFComputeTile(tiff.get(), left, top, 0, plane)
                                          : TIFFComputeStrip(tiff.get(), top, plane);
        tiff.require((tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff.get(), index, block.data(),
                                                                          std::ssize(block)) >= 0);
        const std::size_t pixels = std::min(columns, width - left);
        const std::size_t run = from_step == to_step ? pixels : 1;
        for (std::uint32_t y = 0; y < std::min(rows, height - top); ++y) {
            for (std::size_t x = 0; x < pixels; x += run)
                std::memcpy(row_of(image, top + y) + (left + x) * to_step + plane * size,
                            &block[(std::size_t{y} * columns + x) * from_step], run * from_step);
        }
    };
    for (int plane = 0; plane < planes; ++plane) {
        for (std::uint64_t top = 0; top < height; top += rows) {
            for (std::uint64_t left = 0; left < width; left += columns)
                copy_block(static_cast<std::uint32_t>(left), static_cast<std::uint32_t>(top),
                           static_cast<std::uint16_t>(plane));
        }
    }
}

/// Makes black zero, and RGBA of gray with alpha.
void normalize_gray(const View& image, bool inverts) {
    const std::size_t size = size_of(image.type);
    for (std::int64_t y = 0; y < image.shape.height; ++y) {
        for (std::size_t i = 0; i < image.row_bytes(); i += size * image.shape.channels) {
            unsigned char* pixel = row_of(image, y) + i;
            for (std::size_t k = 0; inverts && k < size; ++k)
                pixel[k] = static_cast<unsigned char>(~pixel[k]);
            for (int c = 3; c > 0 && image.shape.channels == 4; --c)
                std::memcpy(pixel + c * size, pixel + (c == 3 ? size : 0), size);
        }
    }
}

/// Lets libtiff make colours of a palette, of inks, of YCbCr or of fewer than 8 bits.
void read_colours(const Tiff& tiff, const View& image) {
    const auto width = static_cast<std::uint32_t>(image.shape.width);
    const auto height = static_cast<std::uint32_t>(image.shape.height);
    std::vector<std::uint32_t> colours(std::size_t{width} * height);
    // Asked for the file's own orientation, it leaves the rows as they are stored.
    tiff.require(TIFFReadRGBAImageOriented(tiff.get(), width, height, colours.data(),
                                           tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION), 1) != 0);
    for (std::size_t i = 0; i < colours.size(); ++i) {
        unsigned char* pixel =
            row_of(image, static_cast<std::int64_t>(i / width)) + i % width * image.shape.channels;
        for (int c = 0; c < image.shape.channels; ++c)
            pixel[c] = static_cast<unsigned char>(colours[i] >> 8 * c);
    }
}

}  // namespace

Metadata decode_tiff(std::string_view file, const Sink& sink) {
    Tiff tiff(file, "r");
    const int meaning = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    const bool is_gray = meaning == PHOTOMETRIC_MINISBLACK || meaning == PHOTOMETRIC_MINISWHITE;
    const int stored = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    const std::optional<Type> type = stored_type(tiff);
    Shape shape{tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH), tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                stored};
    if (type && (is_gray || meaning == PHOTOMETRIC_RGB)) {
        const bool inverts = meaning == PHOTOMETRIC_MINISWHITE && !is_float(*type);
        if (stored == 2 && has_alpha(tiff)) shape.channels = 4;
        sink(*type, shape, [&](const View& image) {
            read_samples(tiff, image);
            if (stored <= 2 && (inverts || shape.channels == 4)) normalize_gray(image, inverts);
        });
    } else {
        if (tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE) > 8)
            fail("the TIFF has {} bits a sample; past 8, cloom reads gray and RGB of 16, 32 or 64",
                 tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE));
        shape.channels = has_alpha(tiff) ? 4 : is_gray ? 1 : 3;
        sink(Type::u8, shape, [&](const View& image) { read_colours(tiff, image); });
    }
    std::uint32_t size = 0;
    const void* profile = nullptr;
    TIFFGetField(tiff.get(), TIFFTAG_ICCPROFILE, &size, &profile);
    return {std::string(bytes_at(profile, size)), tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION)};
}

void encode_tiff(const ConstView& image, const SaveOptions& options, std::FILE* file) {
    const Shape& shape = image.shape;
    const bool is_big = static_cast<std::uint64_t>(shape.samples()) * size_of(image.type) >= 1U << 31U;
    Tiff tiff("", is_big ? "w8" : "w");
    const auto set = [&](ttag_t tag, auto... values) {
        tiff.require(TIFFSetField(tiff.get(), tag, values...) != 0);
    };
    set(TIFFTAG_IMAGEWIDTH, static_cast<std::uint32_t>(shape.width));
    set(TIFFTAG_IMAGELENGTH, static_cast<std::uint32_t>(shape.height));
    set(TIFFTAG_SAMPLESPERPIXEL, shape.channels);
    set(TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * size_of(image.type)));
    set(TIFFTAG_SAMPLEFORMAT, sample_format(image.type));
    set(TIFFTAG_PHOTOMETRIC, shape.channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    // Noise grows under LZW, as the low bits of a float are.
    set(TIFFTAG_COMPRESSION, size_of(image.type) <= 2 ? COMPRESSION_LZW : COMPRESSION_NONE);
    if (size_of(image.type) <= 2 && !is_float(image.type)) set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    set(TIFFTAG_ROWSPERSTRIP, TIFFDefaultStripSize(tiff.get(), 0));
    const std::uint16_t last_channel = shape.channels == 4 ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED;
    if (shape.channels % 2 == 0) set(TIFFTAG_EXTRASAMPLES, 1, &last_channel);
    if (!options.icc_profile.empty())
        set(TIFFTAG_ICCPROFILE, static_cast<std::uint32_t>(options.icc_profile.size()),
            options.icc_profile.data());
    for (std::int64_t y = 0; y < shape.height; ++y) {
        // The predictor changes the row that it is given.
        std::string row(bytes_at(row_of(image, y), image.row_bytes()));
        tiff.require(TIFFWriteScanline(tiff.get(), row.data(), static_cast<std::uint32_t>(y), 0) >= 0);
    }
    tiff.require(TIFFFlush(tiff.get()) != 0);
    write_bytes(file, tiff.content());
}

}  // namespace cloom::detail::io

#else

cloom::io::Metadata cloom::io::decode_tiff(std::string_view, const Sink&) {
    fail("this cloom was built without libtiff");
}

void cloom::io::encode_tiff(const ConstView&, const SaveOptions&, std::FILE*) {
    decode_tiff({}, {});
}

#endif
