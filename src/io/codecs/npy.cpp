#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/samples.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "io/codecs.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cstring>

namespace cloom::detail::io {
namespace {

constexpr std::size_t longest_header = 65536;

/// NumPy's code for the type, without the byte order: "u1", "f4", ...
std::string code_of(Type type) {
    return fmt::format("{}{}", name_of(type).front(), size_of(type));
}

/// Takes the header off the front of the file.
std::string_view take_header(std::string_view& file) {
    constexpr std::size_t length_at = 8;
    if (file.size() < length_at + 4) fail("the .npy file is cut short");
    const int version = static_cast<unsigned char>(file[6]);
    if (version < 1 || version > 3) fail("the .npy file has version {}, and cloom reads 1 to 3", version);
    const std::size_t start = length_at + (version == 1 ? 2 : 4);
    std::size_t length = 0;
    for (std::size_t i = start; i-- > length_at;) length = length << 8U | static_cast<unsigned char>(file[i]);
    if (length > longest_header)
        fail("a .npy header may have {} bytes, but this one has {}", longest_header, length);
    if (file.size() - start < length) fail("the .npy file is cut short");
    const std::string_view header = file.substr(start, length);
    file.remove_prefix(start + length);
    return header;
}

/// What follows the key and its colon, in the header's Python dictionary.
std::string_view after_key(std::string_view header, std::string_view key) {
    const std::size_t colon = header.find(':', header.find(key));
    if (colon == std::string_view::npos) fail("the .npy header lacks '{}'", key);
    return trim(header.substr(colon + 1));
}

Type read_type(std::string_view quoted) {
    const std::string_view descr = quoted.empty() ? quoted : quoted.substr(1, quoted.find(quoted[0], 1) - 1);
    for (const Type type : all_types) {
        if (descr.size() == 3 && descr.substr(1) == code_of(type)) return type;
    }
    const bool is_plain = descr.size() <= 8 &&
                          std::ranges::all_of(descr, [](char c) { return c > ' ' && c <= '~'; }) &&
                          !quoted.starts_with('[');
    fail("the array's dtype{} is none of cloom's; save it with astype(numpy.uint8), float32, ...",
         is_plain ? fmt::format(" '{}'", descr) : "");
}

std::vector<std::int64_t> read_dims(std::string_view tuple) {
    const std::size_t end = tuple.find(')');
    if (!tuple.starts_with('(') || end == std::string_view::npos) fail("the .npy header's shape is no tuple");
    std::vector<std::int64_t> dims;
    for (const std::string& length : split(tuple.substr(1, end - 1), ',')) {
        const auto [rest, error] =
            std::from_chars(length.data(), length.data() + length.size(), dims.emplace_back());
        // Python 2 wrote "480L".
        if (error != std::errc() || (*rest != '\0' && std::string_view(rest) != "L"))
            fail("the .npy header's shape holds something other than a length");
    }
    return dims;
}

/// In Fortran's order the first axis changes fastest.
void copy_transposed(std::string_view samples, const View& image) {
    const std::vector<std::int64_t> dims = image.shape.dims();
    const std::size_t size = size_of(image.type);
    const std::int64_t columns = image.shape.width * image.shape.channels;
    for (std::int64_t i = 0; i < image.shape.samples(); ++i) {
        std::int64_t rest = i, place = 0;
        for (const std::int64_t length : dims) {
            place = place * length + rest % length;
            rest /= length;
        }
        std::memcpy(row_of(image, place / columns) + static_cast<std::size_t>(place % columns) * size,
                    samples.data() + static_cast<std::size_t>(i) * size, size);
    }
}

}  // namespace

Description decode_npy(std::string_view file, const Sink& sink) {
    const std::string_view header = take_header(file);
    const std::string_view descr = after_key(header, "descr");
    const Type type = read_type(descr);
    const bool transposed = after_key(header, "fortran_order").starts_with("True");
    const Shape shape = Shape::from_dims(read_dims(after_key(header, "shape")));
    if (!is_empty_list(shape)) check_shape(shape);
    const std::size_t size = size_of(type);
    const std::uint64_t bytes = static_cast<std::uint64_t>(shape.samples()) * size;
    if (file.size() < bytes)
        fail("the .npy file is cut short: it has {} of its {} bytes of data", file.size(), bytes);
    sink(type, shape, [&](const View& image) {
        if (transposed && shape.height > 0) copy_transposed(file, image);
        for (std::int64_t y = 0; y < shape.height * shape.batch; ++y) {
            unsigned char* row = row_of(image, y);
            if (!transposed)
                std::memcpy(row, file.data() + static_cast<std::size_t>(y) * image.row_bytes(),
                            image.row_bytes());
            if (descr[1] == '>') swap_bytes(row, image.row_bytes(), size);
        }
    });
    return {};
}

void encode_npy(const ConstView& image, const SaveOptions&, std::FILE* file) {
    constexpr std::size_t preamble = 10;
    const std::vector<std::int64_t> dims = image.shape.dims();
    std::string header = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                     size_of(image.type) == 1 ? '|' : '<', code_of(image.type),
                                     fmt::join(dims, ", "), dims.size() == 1 ? "," : "");
    header.resize(round_up<std::size_t>(preamble + header.size() + 1, 64) - preamble, ' ');
    header.back() = '\n';
    header = fmt::format("{}\x01{}{}{}{}", npy_magic, '\0', static_cast<char>(header.size() % 256),
                         static_cast<char>(header.size() / 256), header);
    write_bytes(file, header);
    for (std::int64_t y = 0; y < image.shape.height * image.shape.batch; ++y)
        write_bytes(file, bytes_at(row_of(image, y), image.row_bytes()));
}

}  // namespace cloom::detail::io
