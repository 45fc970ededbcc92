#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/samples.hpp"
#include "base/shape.hpp"
#include "io/metadata/metadata.hpp"

#include <array>
#include <bit>
#include <cmath>

namespace cloom::detail::io {
namespace {

// The file's own header has 14 bytes. The one after it starts with its size, which tells its version.
constexpr std::uint32_t file_header = 14;
constexpr std::uint32_t oldest_header = 12;
constexpr std::uint32_t plain_header = 40;
constexpr std::uint32_t newest_header = 124;
constexpr std::uint32_t embedded_profile = 0x4d424544;
constexpr std::uint32_t srgb = 0x73524742;

enum Compression : std::uint32_t {
    uncompressed = 0,
    runs_of_8 = 1,
    runs_of_4 = 2,
    masked = 3,
    masked_with_alpha = 6
};

class BmpReader {
public:
    BmpReader(std::string_view file, bool as_stored)
        : file_(file), header_(number(14, 4)), as_stored_(as_stored) {
        const bool is_oldest = header_ == oldest_header;
        if (!is_oldest && header_ < plain_header)
            fail("the BMP has a header of {} bytes, a kind that cloom does not read", header_);
        const std::int64_t height =
            is_oldest ? std::int64_t{number(20, 2)} : static_cast<std::int32_t>(number(22, 4));
        shape_ = {number(18, is_oldest ? 2 : 4), std::abs(height)};
        top_down_ = height < 0;
        bits_ = number(is_oldest ? 24 : 28, 2);
        compression_ = is_oldest ? uncompressed : number(30, 4);
        const bool has_masks = compression_ == masked || compression_ == masked_with_alpha;
        const bool is_known = has_runs()  ? bits_ == 8 / compression_
                              : has_masks ? bits_ == 16 || bits_ == 32
                                          : compression_ == uncompressed &&
                                                (bits_ == 24 || (bits_ <= 32 && std::has_single_bit(bits_)));
        if (!is_known)
            fail("the BMP has {} bits a pixel with compression {}, which cloom does not read", bits_,
                 compression_);
        if (bits_ <= 8) {
            read_palette();
            return;
        }
        masks_ = bits_ == 16 ? Masks{0x7c00, 0x3e0, 0x1f, 0} : Masks{0xff0000, 0xff00, 0xff, 0};
        for (std::size_t c = 0;
             has_masks && c < (header_ >= 56 || compression_ == masked_with_alpha ? 4U : 3U); ++c)
            masks_.at(c) = number(54 + 4 * c, 4);
        shape_.channels = masks_[3] != 0 ? 4 : 3;
        for (const std::uint32_t mask : masks_) {
            if (mask != 0 && white_in(mask) != 255) has_odd_fields_ = true;
            if (white_in(mask) > 255 && as_stored)
                type_ = std::max(type_, white_in(mask) > 65535 ? Type::u32 : Type::u16);
        }
    }

    const Shape& shape() const { return shape_; }
    Type type() const { return type_; }
    bool scales() const { return has_odd_fields_ && !as_stored_; }

    Metadata metadata() const {
        if (header_ == oldest_header) return {};
        return {.x_dpi = number(38, 4) / inches_in_a_metre, .y_dpi = number(42, 4) / inches_in_a_metre};
    }

    void read(const View& image) const {
        if (has_runs()) return read_runs(image);
        const auto stride = static_cast<std::uint64_t>(divide_up<std::int64_t>(shape_.width * bits_, 32) * 4);
        for (std::int64_t y = 0; y < shape_.height; ++y) {
            const std::uint64_t row = number(10, 4) + y * stride;
            for (std::int64_t x = 0; x < shape_.width; ++x) {
                const auto bit = static_cast<std::uint64_t>(x) * bits_;
                const std::uint32_t stored = number(row + bit / 8, divide_up(bits_, 8U));
                put(image, x, y, bits_ < 8 ? stored >> (8 - bits_ - bit % 8) & ((1U << bits_) - 1) : stored);
            }
        }
    }

    std::string icc_profile() const {
        if (header_ < newest_header || number(70, 4) != embedded_profile) return {};
        const std::uint64_t start = std::uint64_t{file_header} + number(126, 4);
        return std::string(file_.substr(
            static_cast<std::size_t>(std::min<std::uint64_t>(start, file_.size())), number(130, 4)));
    }

private:
    using Masks = std::array<std::uint32_t, 4>;

    static std::uint32_t white_in(std::uint32_t mask) {
        return mask == 0 ? 0 : mask >> std::countr_zero(mask);
    }

    bool has_runs() const { return compression_ == runs_of_8 || compression_ == runs_of_4; }

    std::uint32_t number(std::uint64_t offset, unsigned bytes) const {
        if (offset > file_.size() || file_.size() - offset < bytes) fail("the BMP is cut short");
        std::uint32_t value = 0;
        while (bytes-- > 0)
            value = value << 8U | static_cast<unsigned char>(file_[static_cast<std::size_t>(offset + bytes)]);
        return value;
    }

    void read_palette() {
        const unsigned entry = header_ == oldest_header ? 3 : 4;
        const std::uint64_t start = std::uint64_t{file_header} + header_;
        const std::uint32_t listed = header_ == oldest_header ? 0 : number(46, 4);
        for (std::uint32_t i = 0;
             i < 1U << bits_ && (listed == 0 || i < listed) && start + entry * i < number(10, 4); ++i) {
            palette_.at(i) = number(start + entry * i, 3);
            if (palette_.at(i) != (palette_.at(i) & 0xffU) * 0x10101U) shape_.channels = 3;
        }
        masks_ = {0xff0000, 0xff00, 0xff, 0};
    }

    /// Rows count in the file's order.
    void put(const View& image, std::int64_t x, std::int64_t y, std::uint32_t stored) const {
        if (x >= shape_.width || y >= shape_.height) return;
        if (bits_ <= 8) stored = palette_.at(stored);
        unsigned char* pixel =
            row_of(image, top_down_ ? y : shape_.height - 1 - y) + x * shape_.channels * size_of(type_);
        for (int c = 0; c < shape_.channels; ++c) {
            const std::uint32_t mask = masks_.at(c);
            std::uint64_t field = mask == 0 ? 0 : (stored & mask) >> std::countr_zero(mask);
            if (scales() && mask != 0) field = (field * 255 + white_in(mask) / 2) / white_in(mask);
            if (type_ == Type::u8)
                pixel[c] = static_cast<unsigned char>(field);
            else
                store_sample(type_, static_cast<double>(field), pixel + c * size_of(type_));
        }
    }

    void read_runs(const View& image) const {
        // The runs may skip pixels.
        for (std::int64_t y = 0; y < shape_.height; ++y) {
            for (std::int64_t x = 0; x < shape_.width; ++x) put(image, x, y, 0);
        }
        const auto index = [&](std::uint32_t byte, std::uint32_t i) {
            return bits_ == 8 ? byte : i % 2 == 0 ? byte >> 4U : byte & 15U;
        };
        std::uint64_t next = number(10, 4);
        for (std::int64_t x = 0, y = 0; y < shape_.height;) {
            const std::uint32_t count = number(next++, 1);
            const std::uint32_t code = number(next++, 1);
            for (std::uint32_t i = 0; i < count; ++i) put(image, x++, y, index(code, i));
            if (count > 0) continue;
            if (code == 1) return;
            if (code == 0) {
                x = 0;
                ++y;
            } else if (code == 2) {
                x += number(next++, 1);
                y += number(next++, 1);
            } else {
                for (std::uint32_t i = 0; i < code; ++i)
                    put(image, x++, y, index(number(next + i * bits_ / 8, 1), i));
                next += divide_up(code * bits_, 16U) * 2;
            }
        }
    }

    std::string_view file_;
    std::uint32_t header_;
    bool as_stored_;
    Shape shape_;
    Type type_ = Type::u8;
    bool has_odd_fields_ = false;
    bool top_down_ = false;
    std::uint32_t bits_ = 0;
    std::uint32_t compression_ = uncompressed;
    Masks masks_{};
    std::array<std::uint32_t, 256> palette_{};
};

}  // namespace

Description decode_bmp(std::string_view file, const Sink& sink) {
    const BmpReader reader(file, sink.options.as_stored);
    if (reader.scales()) sink.note("scales the bit fields to a white of 255");
    sink(reader.type(), reader.shape(), [&](const View& image) { reader.read(image); });
    return {reader.icc_profile(), reader.metadata()};
}

void encode_bmp(const ConstView& image, const SaveOptions& options, std::FILE* file) {
    const Shape& shape = image.shape;
    const std::string& profile = options.icc_profile;
    const std::uint32_t header = shape.channels == 4 || !profile.empty() ? newest_header : plain_header;
    const std::uint32_t grays = shape.channels == 1 ? 256 : 0;
    const std::uint32_t start = file_header + header + 4 * grays;
    std::string row(round_up<std::size_t>(image.row_bytes(), 4), '\0');
    const std::uint64_t end = start + row.size() * static_cast<std::uint64_t>(shape.height);
    if (end + profile.size() > UINT32_MAX) fail("a BMP may have 4 GiB; write .tif");

    std::string head = "BM" + std::string(start - 2, '\0');
    const auto set = [&](std::size_t offset, auto number) {
        for (unsigned i = 0; i < 4; ++i)
            head.at(offset + i) = static_cast<char>(static_cast<std::uint32_t>(number) >> 8 * i);
    };
    set(2, end + profile.size());
    set(10, start);
    set(14, header);
    set(18, shape.width);
    set(22, shape.height);
    set(26, 1 + (8 * shape.channels << 16));
    set(30, shape.channels == 4 ? masked : uncompressed);
    set(34, end - start);
    set(38, std::lround(options.metadata.x_dpi * inches_in_a_metre));
    set(42, std::lround(options.metadata.y_dpi * inches_in_a_metre));
    if (header == newest_header) {
        for (unsigned c = 0; c < 4; ++c) set(54 + 4 * c, 0xffU << 8 * (c == 3 ? c : 2 - c));
        set(70, profile.empty() ? srgb : embedded_profile);
        set(126, profile.empty() ? 0 : end - file_header);
        set(130, profile.size());
    }
    for (std::uint32_t gray = 0; gray < grays; ++gray) set(file_header + header + 4 * gray, gray * 0x10101U);
    write_bytes(file, head);
    for (std::int64_t y = shape.height; y-- > 0;) {
        std::copy_n(row_of(image, y), image.row_bytes(), row.begin());
        for (std::size_t i = 0; grays == 0 && i < image.row_bytes(); i += shape.channels)
            std::swap(row[i], row[i + 2]);
        write_bytes(file, row);
    }
    write_bytes(file, profile);
}

}  // namespace cloom::detail::io
