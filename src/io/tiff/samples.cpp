#include "io/tiff/file.hpp"

#ifdef CLOOM_HAS_TIFF

#include "base/fail.hpp"
#include "base/shape.hpp"
#include "io/pixels.hpp"

#include <cstring>

namespace cloom::detail::io {
namespace {

/// Samples of 24 bits come from libtiff in the host's byte order. Any other odd depth is a stream of bits,
/// with the highest first.
std::uint32_t packed_sample(std::string_view row, std::size_t index, unsigned bits) {
    if (bits == 24)
        return static_cast<std::uint32_t>(number_in(row.substr(3 * index, 3), std::endian::native));
    const std::size_t first = index * bits, end = divide_up<std::size_t>(first + bits, 8);
    const std::uint64_t around = number_in(row.substr(first / 8, end - first / 8), std::endian::big);
    return static_cast<std::uint32_t>(around >> (8 * end - first - bits)) & ((1U << bits) - 1);
}

void unpack_row(std::string_view packed, unsigned bits, const View& row) {
    with_sample_type(row.type, [&]<class T>(T) {
        const std::span<T> samples = samples_of<T>(row, 0);
        for (std::size_t i = 0; i < samples.size(); ++i) {
            const std::uint32_t stored = packed_sample(packed, i, bits);
            if constexpr (std::is_floating_point_v<T>)
                samples[i] = static_cast<T>(short_float(stored, 7, 16));
            else if constexpr (std::is_signed_v<T>)
                samples[i] = static_cast<T>(static_cast<std::int32_t>(stored << (32 - bits)) >> (32 - bits));
            else
                samples[i] = static_cast<T>(stored);
        }
    });
}

/// The tiles or the strips of a directory.
class Blocks {
public:
    Blocks(Tiff& tiff, const View& samples)
        : tiff_(tiff),
          samples_(samples),
          is_tiled_(TIFFIsTiled(tiff.get()) != 0),
          bits_(tiff.short_field(TIFFTAG_BITSPERSAMPLE)),
          planes_(tiff.short_field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? samples.shape.channels
                                                                                  : 1),
          width_(static_cast<std::uint32_t>(samples.shape.width)),
          height_(static_cast<std::uint32_t>(samples.shape.height)),
          columns_(is_tiled_ ? tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : width_),
          rows_(is_tiled_ ? tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH)
                          : std::min(tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), height_)),
          row_(samples.type, {block_width(), 1, samples.shape.channels / planes_}),
          row_bytes_(
              divide_up<std::size_t>(std::size_t{columns_} * (samples.shape.channels / planes_) * bits_, 8)),
          block_(row_bytes_ * rows_, '\0') {}

    void read() {
        for (int plane = 0; plane < planes_; ++plane) {
            for (std::uint64_t top = 0; top < height_; top += rows_) {
                for (std::uint64_t left = 0; left < width_; left += columns_)
                    read_block(static_cast<std::uint32_t>(left), static_cast<std::uint32_t>(top),
                               static_cast<std::uint16_t>(plane));
            }
        }
    }

private:
    std::int64_t block_width() const {
        const std::uint64_t most_pixels =
            std::max<std::uint64_t>(4 * std::uint64_t{width_} * height_, (1 << 26) / samples_.shape.channels);
        if (columns_ == 0 || rows_ == 0 || std::uint64_t{columns_} * rows_ > most_pixels)
            fail("the TIFF is damaged: its tiles are {}x{}", columns_, rows_);
        return columns_;
    }

    void decode_block(std::uint32_t index, std::size_t bytes_needed) {
        // A sparse file leaves out the blocks that hold only zeros.
        int is_unknown = 0;
        if (TIFFGetStrileOffsetWithErr(tiff_.get(), index, &is_unknown) == 0 && is_unknown == 0 &&
            TIFFGetStrileByteCount(tiff_.get(), index) == 0) {
            std::ranges::fill(block_, '\0');
            return;
        }
        tmsize_t bytes = 0;
        tiff_.decode([&] {
            bytes = (is_tiled_ ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
                tiff_.get(), index, block_.data(), std::ssize(block_));
            return bytes >= 0;
        });
        if (static_cast<std::size_t>(bytes) < bytes_needed)
            fail("the TIFF is damaged: its tags contradict each other");
    }

    void read_block(std::uint32_t left, std::uint32_t top, std::uint16_t plane) {
        const std::uint32_t rows = std::min(rows_, height_ - top);
        decode_block(is_tiled_ ? TIFFComputeTile(tiff_.get(), left, top, 0, plane)
                               : TIFFComputeStrip(tiff_.get(), top, plane),
                     rows * row_bytes_);
        const std::size_t size = size_of(samples_.type);
        const std::size_t to_step = size * samples_.shape.channels, from_step = to_step / planes_;
        const std::size_t pixels = std::min(columns_, width_ - left);
        const std::size_t run = planes_ == 1 ? pixels : 1;
        for (std::uint32_t y = 0; y < rows; ++y) {
            const char* row = &block_[y * row_bytes_];
            if (bits_ != 8 * size) {
                unpack_row({row, row_bytes_}, bits_, row_.view());
                row = static_cast<const char*>(row_.view().data);
            }
            for (std::size_t x = 0; x < pixels; x += run)
                std::memcpy(row_of(samples_, top + y) + (left + x) * to_step + plane * size,
                            row + x * from_step, run * from_step);
        }
    }

    Tiff& tiff_;
    const View& samples_;
    bool is_tiled_;
    unsigned bits_;
    int planes_;
    std::uint32_t width_, height_, columns_, rows_;
    HostPicture row_;
    std::size_t row_bytes_;
    std::string block_;
};

}  // namespace

Type tiff_sample_type(const Tiff& tiff) {
    using enum Type;
    const int bits = tiff.short_field(TIFFTAG_BITSPERSAMPLE);
    const int format = tiff.short_field(TIFFTAG_SAMPLEFORMAT);
    if (format == SAMPLEFORMAT_COMPLEXINT || format == SAMPLEFORMAT_COMPLEXIEEEFP)
        fail("the TIFF holds complex numbers, which cloom does not read");
    if (format == SAMPLEFORMAT_IEEEFP) {
        if (bits == 16 || bits == 24 || bits == 32 || bits == 64)
            return bits == 16 ? f16 : bits == 64 ? f64 : f32;
        fail("the TIFF holds floats of {} bits; cloom reads those of 16, 24, 32 and 64", bits);
    }
    const bool is_signed = format == SAMPLEFORMAT_INT;
    if (bits == 64 && is_signed) return i64;
    if (bits < 1 || bits > 32)
        fail("the TIFF holds {} integers of {} bits; cloom reads 1 to 32 bits, and 64 with a sign",
             is_signed ? "signed" : "unsigned", bits);
    if (is_signed) return bits <= 8 ? i8 : bits <= 16 ? i16 : i32;
    return bits <= 8 ? u8 : bits <= 16 ? u16 : u32;
}

void read_tiff_samples(Tiff& tiff, const View& samples) {
    Blocks(tiff, samples).read();
}

}  // namespace cloom::detail::io

#endif
