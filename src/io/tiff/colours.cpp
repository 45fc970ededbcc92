#include "io/tiff/colours.hpp"

#ifdef CLOOM_HAS_TIFF

#include "base/fail.hpp"
#include "io/pixels.hpp"

#include <array>

namespace cloom::detail::io {
namespace {

constexpr int photometric_linear_raw = 34892;
/// A pixel is read whole, so this bounds the memory that a picture of the largest size takes.
constexpr int most_samples = 16;
/// From CIE XYZ to the primaries and the white of BT.709.
constexpr std::array<std::array<double, 3>, 3> rgb_of_xyz{
    {{3.240479, -1.53715, -0.498535}, {-0.969256, 1.875991, 0.041556}, {0.055648, -0.204043, 1.057311}}};

class TiffPicture {
public:
    TiffPicture(Tiff& tiff, const Sink& sink)
        : tiff_(tiff),
          sink_(sink),
          stored_{tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                  tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH), tiff.short_field(TIFFTAG_SAMPLESPERPIXEL)} {
    }

    void read() {
        switch (const int meaning = tiff_.short_field(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)) {
            case PHOTOMETRIC_MASK:
            case PHOTOMETRIC_MINISBLACK: return read_plain(1, false);
            case PHOTOMETRIC_MINISWHITE: return read_plain(1, true);
            case PHOTOMETRIC_RGB: return read_plain(stored_.channels < 3 ? 1 : 3, false);
            case PHOTOMETRIC_PALETTE: return read_palette();
            case PHOTOMETRIC_SEPARATED: return read_inks();
            case PHOTOMETRIC_LOGL:
            case PHOTOMETRIC_LOGLUV: return read_log_luv();
            case PHOTOMETRIC_CFA:
            case photometric_linear_raw:
                if (sink_.options.as_stored) return read_plain(1, false);
                fail(
                    "the TIFF holds a camera's raw samples; develop it first, or read them with --as-stored, "
                    "or as_stored");
            default: return read_converted(meaning == PHOTOMETRIC_YCBCR);
        }
    }

private:
    int bits() const { return tiff_.short_field(TIFFTAG_BITSPERSAMPLE); }

    /// Finds the first of the samples after the colours that is alpha.
    void find_alpha(int colours) {
        type_ = tiff_sample_type(tiff_);
        if (stored_.channels < colours)
            fail("the TIFF is damaged: its {} samples are too few for its colours", stored_.channels);
        std::uint16_t count = 0;
        const std::uint16_t* kinds = nullptr;
        TIFFGetField(tiff_.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
        // Gray with further bands stands for that many channels.
        for (int i = 0; i < (colours == 1 ? std::min<int>(count, 1) : count) && alpha_ == 0; ++i) {
            if (kinds[i] == EXTRASAMPLE_UNSPECIFIED) continue;
            alpha_ = stored_.channels - count + i;
            is_associated_ = kinds[i] == EXTRASAMPLE_ASSOCALPHA;
        }
        if (alpha_ < colours) alpha_ = 0;
    }

    /// Has `convert` make the colours of each pixel from its samples, and adds alpha.
    template <class Convert>
    void read_pixels(int colours, const Encoding& encoding, const Convert& convert) {
        if (stored_.channels > most_samples)
            fail("the TIFF has {} samples a pixel, and cloom reads {}", stored_.channels, most_samples);
        if (const int others = stored_.channels - colours - (alpha_ > 0 ? 1 : 0); others > 0)
            sink_.note(fmt::format("leaves out the extra samples that are not alpha ({})", others));
        const int channels = alpha_ > 0 ? 4 : 3;
        const auto write = [&](const View& image) {
            HostPicture samples(type_, stored_);
            read_tiff_samples(tiff_, samples.view());
            with_sample_type(type_, [&]<class T>(T) {
                for (std::int64_t y = 0; y < stored_.height; ++y) {
                    const T* from = samples_of<T>(samples.view(), y).data();
                    T* to = samples_of<T>(image, y).data();
                    for (std::int64_t x = 0; x < stored_.width;
                         ++x, from += stored_.channels, to += channels) {
                        if (alpha_ > 0) to[3] = from[alpha_];
                        convert(from, to);
                    }
                }
            });
        };
        sink_(type_, {stored_.width, stored_.height, channels}, write, encoding);
    }

    /// Signed numbers and floats have no white to scale to.
    Encoding encoding() const {
        return {.bits = lowest_of(type_) == 0 ? bits() : 0, .is_premultiplied = is_associated_};
    }

    void read_plain(int colours, bool white_is_zero) {
        find_alpha(colours);
        const bool inverts = white_is_zero && !is_float(type_) && !sink_.options.as_stored &&
                             (stored_.channels <= 2 || alpha_ > 0);
        if (inverts) sink_.note("makes black zero");
        const double white = lowest_of(type_) == 0 ? white_of_bits(bits()) : -1;
        if (stored_.channels <= 4 && (alpha_ == 0 || alpha_ == 3))
            return sink_(
                type_, stored_,
                [&](const View& image) {
                    read_tiff_samples(tiff_, image);
                    if (inverts) invert_first_channel(image, white);
                },
                encoding());
        if (colours == 1 && alpha_ == 0)
            fail("the TIFF has {} bands, and an image holds 4 channels", stored_.channels);
        if (colours == 1) sink_.note("turns gray with alpha into RGBA");
        read_pixels(colours, encoding(), [&]<class T>(const T* from, T* to) {
            for (int c = 0; c < 3; ++c) to[c] = from[c % colours];
            if (!inverts) return;
            const double lightest = is_associated_ ? static_cast<double>(to[3]) : white;
            to[0] = to[1] = to[2] = to_sample<T>(lightest - static_cast<double>(to[0]));
        });
    }

    static void invert_first_channel(const View& image, double white) {
        with_sample_type(image.type, [&]<class T>(T) {
            for (std::int64_t y = 0; y < image.shape.height; ++y) {
                const std::span<T> row = samples_of<T>(image, y);
                for (std::size_t i = 0; i < row.size(); i += image.shape.channels)
                    row[i] = to_sample<T>(white - static_cast<double>(row[i]));
            }
        });
    }

    void read_palette() {
        find_alpha(1);
        std::array<const std::uint16_t*, 3> maps{};
        if (bits() > 16 || lowest_of(type_) != 0 ||
            TIFFGetField(tiff_.get(), TIFFTAG_COLORMAP, maps.data(), &maps[1], &maps[2]) == 0)
            fail("the TIFF is damaged: it lacks a palette for its samples");
        // Old writers store colours of 8 bits, where the standard has 16.
        const bool is_old = std::ranges::all_of(maps, [&](const std::uint16_t* map) {
            return std::ranges::max(std::span(map, std::size_t{1} << bits())) < 256;
        });
        const int shift = type_ == Type::u8 && !is_old ? 8 : 0;
        const double stretch = white_of(type_) / white_of_bits(bits());
        sink_.note("looks the colours up in its palette");
        read_pixels(1, {.is_premultiplied = is_associated_}, [&]<class T>(const T* from, T* to) {
            const auto index = static_cast<std::size_t>(static_cast<double>(from[0]));
            for (int c = 0; c < 3; ++c) to[c] = static_cast<T>(maps.at(c)[index] >> shift);
            if (alpha_ > 0) to[3] = to_sample<T>(static_cast<double>(to[3]) * stretch);
        });
    }

    void read_inks() {
        if (tiff_.short_field(TIFFTAG_INKSET) != INKSET_CMYK || stored_.channels < 4)
            fail("the TIFF has other inks than CMYK, which cloom does not read");
        find_alpha(4);
        const double white =
            is_float(type_) || lowest_of(type_) < 0 ? white_of(type_) : white_of_bits(bits());
        sink_.note("turns CMYK into RGB");
        read_pixels(4, encoding(), [&]<class T>(const T* from, T* to) {
            // Inks that were multiplied by alpha give colours that are.
            const double paper = is_associated_ ? static_cast<double>(to[3]) : white;
            const auto light = [&](int ink) { return std::max(paper - static_cast<double>(from[ink]), 0.0); };
            for (int c = 0; c < 3; ++c) {
                const double colour = paper > 0 ? light(c) * light(3) / paper : 0;
                // libtiff, and so OpenCV, round down.
                to[c] = to_sample<T>(std::is_integral_v<T> ? std::floor(colour) : colour);
            }
        });
    }

    void read_log_luv() {
        tiff_.set(TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
        if (stored_.channels == 1) return read_plain(1, false);
        find_alpha(3);
        sink_.note("turns LogLuv into linear RGB");
        read_pixels(3, {}, [&]<class T>(const T* from, T* to) {
            for (const auto& row : rgb_of_xyz)
                *to++ = to_sample<T>(row[0] * static_cast<double>(from[0]) +
                                     row[1] * static_cast<double>(from[1]) +
                                     row[2] * static_cast<double>(from[2]));
        });
    }

    /// Lets libtiff make colours of YCbCr or of Lab.
    void read_converted(bool is_ycbcr) {
        std::array<char, 1024> reason{};
        if (TIFFRGBAImageOK(tiff_.get(), reason.data()) == 0)
            fail("libtiff does not read this kind of TIFF: {}", reason.data());
        sink_.note(fmt::format("turns {} into 8-bit RGB", is_ycbcr ? "YCbCr" : "Lab"));
        sink_(Type::u8, {stored_.width, stored_.height, 3}, [&](const View& image) {
            const auto width = static_cast<std::uint32_t>(stored_.width);
            const auto height = static_cast<std::uint32_t>(stored_.height);
            std::vector<std::uint32_t> colours(std::size_t{width} * height);
            // Asked for the file's own orientation, it leaves the rows as they are stored.
            const int orientation = tiff_.short_field(TIFFTAG_ORIENTATION);
            tiff_.decode([&] {
                return TIFFReadRGBAImageOriented(tiff_.get(), width, height, colours.data(), orientation,
                                                 1) != 0;
            });
            for (std::size_t i = 0; i < colours.size(); ++i) {
                unsigned char* pixel = row_of(image, static_cast<std::int64_t>(i / width)) + i % width * 3;
                for (int c = 0; c < 3; ++c) pixel[c] = static_cast<unsigned char>(colours[i] >> 8 * c);
            }
        });
    }

    Tiff& tiff_;
    const Sink& sink_;
    Shape stored_;
    Type type_ = Type::u8;
    /// Which sample it is; 0 if there is none.
    int alpha_ = 0;
    bool is_associated_ = false;
};

}  // namespace

void read_tiff_picture(Tiff& tiff, const Sink& sink) {
    TiffPicture(tiff, sink).read();
}

}  // namespace cloom::detail::io

#endif
