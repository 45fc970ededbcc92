// PBM, PGM and PPM, as text or as bytes, and PFM.

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/samples.hpp"
#include "base/text.hpp"
#include "io/codecs.hpp"

#include <charconv>
#include <cstring>

namespace cloom::detail::io {
namespace {

class PnmReader {
public:
    PnmReader(std::string_view file, bool as_stored)
        : rest_(file), kind_(take(2).back()), as_stored_(as_stored) {
        shape_.width = whole_number();
        shape_.height = whole_number();
        shape_.channels = kind_ == '3' || kind_ == '6' || kind_ == 'F' ? 3 : 1;
        if (has_floats()) {
            scale_ = static_cast<float>(parse_number(word()).value_or(0));
            if (!std::isnormal(scale_)) fail("the PFM is damaged: its scale is no number");
        } else if (!has_bits()) {
            white_ = whole_number();
            if (white_ < 1 || white_ > 65535) fail("the PNM is damaged: its white is {}", white_);
        }
        take(1);
    }

    Type type() const { return has_floats() ? Type::f32 : white_ > 255 ? Type::u16 : Type::u8; }
    const Shape& shape() const { return shape_; }
    bool scales() const {
        return !as_stored_ && (has_floats() ? std::abs(scale_) != 1 : white_ != white_of(type()));
    }

    void read(const View& image) {
        for (std::int64_t y = 0; y < shape_.height; ++y) {
            if (has_floats()) {
                read_floats(row_of(image, shape_.height - 1 - y), image.row_bytes());
            } else if (kind_ >= '5' && white_ == 255) {
                std::ranges::copy(take(image.row_bytes()), row_of(image, y));
            } else {
                read_samples(row_of(image, y), image.row_bytes() / size_of(type()));
            }
        }
    }

private:
    static constexpr std::string_view blanks = " \t\r\n\v\f";

    bool has_floats() const { return kind_ == 'F' || kind_ == 'f'; }
    bool has_bits() const { return kind_ == '1' || kind_ == '4'; }

    std::string_view take(std::size_t bytes) {
        if (rest_.size() < bytes) fail("the PNM is cut short");
        const std::string_view taken = rest_.substr(0, bytes);
        rest_.remove_prefix(bytes);
        return taken;
    }

    std::string_view word(std::size_t longest = std::string_view::npos) {
        take(rest_.find_first_not_of(blanks));
        while (rest_.starts_with('#')) {
            take(rest_.find_first_of("\r\n"));
            take(rest_.find_first_not_of(blanks));
        }
        std::size_t length = 0;
        while (length < std::min(longest, rest_.size()) && rest_[length] > ' ' && rest_[length] != '#')
            ++length;
        return take(length);
    }

    std::uint32_t whole_number(std::size_t longest = std::string_view::npos) {
        const std::string_view text = word(longest);
        std::uint32_t number = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        if (error != std::errc() || end != text.data() + text.size())
            fail("the PNM is damaged: a number is missing");
        return number;
    }

    void read_floats(unsigned char* row, std::size_t bytes) {
        std::ranges::copy(take(bytes), row);
        if (scale_ > 0) swap_bytes(row, bytes, sizeof(float));
        if (!scales()) return;
        for (float& sample : std::span(reinterpret_cast<float*>(row), bytes / sizeof(float)))
            sample /= std::abs(scale_);
    }

    /// Scales the file's white to the type's.
    void read_samples(unsigned char* row, std::size_t count) {
        const std::size_t size = size_of(type());
        const std::string_view stored = take(kind_ == '4' ? (count + 7) / 8 : kind_ > '4' ? count * size : 0);
        const auto byte = [&](std::size_t i) -> std::uint32_t {
            return static_cast<unsigned char>(stored[i]);
        };
        const auto full = static_cast<std::uint32_t>(white_of(type()));
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint32_t sample = kind_ < '4' ? whole_number(has_bits() ? 1 : std::string_view::npos)
                                         : kind_ == '4' ? byte(i / 8) >> (7 - i % 8) & 1U
                                         : size == 1    ? byte(i)
                                                        : byte(2 * i) << 8U | byte(2 * i + 1);
            if (sample > white_)
                fail("the PNM is damaged: a sample of {} is past its white of {}", sample, white_);
            const auto scaled = static_cast<std::uint16_t>(
                as_stored_ ? sample : ((has_bits() ? 1 - sample : sample) * full + white_ / 2) / white_);
            if (size == 1) row[i] = static_cast<unsigned char>(scaled);
            if (size == 2) std::memcpy(row + 2 * i, &scaled, 2);
        }
    }

    std::string_view rest_;
    char kind_;
    bool as_stored_;
    Shape shape_;
    std::uint32_t white_ = 1;
    float scale_ = 1;
};

}  // namespace

Description decode_pnm(std::string_view file, const Sink& sink) {
    PnmReader reader(file, sink.options.as_stored);
    if (reader.scales())
        sink.note(fmt::format("scales the samples to a white of {}", white_of(reader.type())));
    sink(reader.type(), reader.shape(), [&](const View& image) { reader.read(image); });
    return {};
}

void encode_pnm(const ConstView& image, const SaveOptions&, std::FILE* file) {
    const Shape& shape = image.shape;
    const bool floats = is_float(image.type);
    write_bytes(file, fmt::format("P{}\n{} {}\n{}\n", (floats ? "fF" : "56")[shape.channels / 3], shape.width,
                                  shape.height, floats ? -1 : white_of(image.type)));
    std::vector<unsigned char> row(image.row_bytes());
    for (std::int64_t y = 0; y < shape.height; ++y) {
        std::copy_n(row_of(image, floats ? shape.height - 1 - y : y), row.size(), row.begin());
        if (image.type == Type::u16) swap_bytes(row.data(), row.size(), 2);
        write_bytes(file, bytes_at(row.data(), row.size()));
    }
}

}  // namespace cloom::detail::io
