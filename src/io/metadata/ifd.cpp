#include "io/metadata/ifd.hpp"

#include <array>

namespace cloom::detail::io {
namespace {

constexpr std::uint16_t last_classic_type = 12;
/// EXIF's own directory lies in the first, and holds the one on interoperability.
constexpr int deepest_directory = 2;

unsigned bytes_in_type(std::uint16_t type) {
    constexpr std::array<unsigned, 19> sizes{0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    return type < sizes.size() ? sizes.at(type) : 0;
}

bool points_to_directory(std::uint16_t tag) {
    constexpr std::uint16_t exif = 34665, gps = 34853, interoperability = 40965;
    return tag == exif || tag == gps || tag == interoperability;
}

/// Gives where the directory lies.
std::size_t append_ifd(std::string& block, std::vector<IfdField> fields, std::endian order) {
    const auto append = [&](std::string_view bytes) {
        block.resize(block.size() + block.size() % 2);
        return block.append(bytes).size() - bytes.size();
    };
    std::erase_if(fields, [](const IfdField& field) {
        return points_to_directory(field.tag) ? field.directory.empty() : field.type > last_classic_type;
    });
    std::ranges::stable_sort(fields, {}, &IfdField::tag);
    std::string list = bytes_of(fields.size(), 2, order);
    for (const IfdField& field : fields) {
        const bool points = points_to_directory(field.tag);
        list += bytes_of(field.tag, 2, order) + bytes_of(points ? ifd_long : field.type, 2, order) +
                bytes_of(points ? 1 : field.count, 4, order);
        if (points || field.value.size() > 4)
            list +=
                bytes_of(points ? append_ifd(block, field.directory, order) : append(field.value), 4, order);
        else
            list.append(field.value).append(4 - field.value.size(), '\0');
    }
    return append(list + bytes_of(0, 4, order));
}

}  // namespace

const IfdField* Ifd::find(std::uint16_t tag) const {
    const auto found = std::ranges::find(fields, tag, &IfdField::tag);
    return found != fields.end() ? &*found : nullptr;
}

IfdReader::IfdReader(std::string_view block)
    : block_(block.starts_with("II") || block.starts_with("MM") ? block : ""),
      order_(block.starts_with("MM") ? std::endian::big : std::endian::little),
      offset_bytes_(number(part_of(block, 2, 2)) == '+' ? 8 : 4) {}

double IfdReader::number(const IfdField* field) const {
    if (field == nullptr) return 0;
    const auto at = [&](unsigned start, unsigned bytes) {
        return static_cast<double>(number(part_of(field->value, start, bytes)));
    };
    if (field->type != ifd_rational) return at(0, bytes_in_type(field->type));
    return at(4, 4) > 0 ? at(0, 4) / at(4, 4) : 0;
}

Ifd IfdReader::at(std::uint64_t offset) const {
    // Fields that share their bytes could otherwise stand for far more than the block holds.
    std::uint64_t bytes_left = 2 * std::uint64_t{block_.size()};
    return read(offset, 0, bytes_left);
}

Ifd IfdReader::read(std::uint64_t offset, int depth, std::uint64_t& bytes_left) const {
    const unsigned count_bytes = offset_bytes_ == 8 ? 8 : 2;
    const unsigned entry_bytes = 4 + 2 * offset_bytes_;
    std::string_view rest = offset == 0 ? "" : part_of(block_, offset);
    std::uint64_t entries = number(part_of(rest, 0, count_bytes));
    Ifd ifd;
    for (rest = part_of(rest, count_bytes);
         entries > 0 && rest.size() >= entry_bytes && bytes_left >= entry_bytes;
         --entries, rest.remove_prefix(entry_bytes)) {
        bytes_left -= entry_bytes;
        IfdField field{static_cast<std::uint16_t>(number(rest.substr(0, 2))),
                       static_cast<std::uint16_t>(number(rest.substr(2, 2))),
                       number(rest.substr(4, offset_bytes_))};
        const std::uint64_t bytes =
            std::min<std::uint64_t>(field.count, UINT32_MAX) * bytes_in_type(field.type);
        const std::string_view place = rest.substr(4 + offset_bytes_, offset_bytes_);
        field.value =
            bytes <= offset_bytes_ ? part_of(place, 0, bytes) : part_of(block_, number(place), bytes);
        if (bytes == 0 || field.value.size() < bytes || bytes > bytes_left) continue;
        bytes_left -= bytes;
        if (points_to_directory(field.tag) && depth < deepest_directory)
            field.directory =
                read(number(part_of(field.value, 0, offset_bytes_)), depth + 1, bytes_left).fields;
        ifd.fields.push_back(std::move(field));
    }
    if (entries == 0) ifd.link = part_of(rest, 0, offset_bytes_);
    return ifd;
}

std::string bytes_of(std::uint64_t number, unsigned count, std::endian order) {
    std::string bytes(count, '\0');
    for (unsigned i = 0; i < count; ++i)
        bytes[order == std::endian::big ? count - 1 - i : i] = static_cast<char>(number >> 8 * i);
    return bytes;
}

void append_first_ifd(std::string& block, std::vector<IfdField> fields, std::endian order) {
    if (block.empty())
        block = (order == std::endian::big ? "MM" : "II") + bytes_of('*', 2, order) + bytes_of(0, 4, order);
    const std::size_t offset = append_ifd(block, std::move(fields), order);
    block.replace(4, 4, bytes_of(offset, 4, order));
}

}  // namespace cloom::detail::io
