#include "io/metadata/ifd.hpp"
#include "io/metadata/metadata.hpp"

#include <array>
#include <cmath>

namespace cloom::detail::io {
namespace {

enum Tag : std::uint16_t {
    orientation_tag = 274,
    x_resolution_tag = 282,
    y_resolution_tag = 283,
    resolution_unit_tag = 296,
    thumbnail_start_tag = 513,
    thumbnail_length_tag = 514,
};

constexpr int unit_inch = 2, unit_centimetre = 3;

/// The fields of a first directory that tell of the picture, and not of how a TIFF stores it: description,
/// make, model, software, date, artist, rating, copyright, EXIF's own directory, and the location.
std::vector<IfdField> descriptive_fields(Ifd ifd) {
    constexpr std::array<std::uint16_t, 10> tags{270, 271, 272, 305, 306, 315, 18246, 33432, 34665, 34853};
    std::erase_if(ifd.fields,
                  [&](const IfdField& field) { return std::ranges::count(tags, field.tag) == 0; });
    return std::move(ifd.fields);
}

}  // namespace

int exif_orientation(std::string_view exif) {
    const IfdReader reader(exif);
    const double orientation = reader.number(reader.first().find(orientation_tag));
    return orientation <= 8 ? static_cast<int>(orientation) : 0;
}

void reset_exif(std::string& exif, bool swaps_axes) {
    const std::string stored = exif;
    const IfdReader reader(stored);
    const auto overwrite = [&](std::string_view old, const std::string& bytes) {
        if (!old.empty())
            exif.replace(static_cast<std::size_t>(old.data() - stored.data()), old.size(), bytes);
    };
    const auto erase = [&](std::string_view old) { overwrite(old, std::string(old.size(), '\0')); };
    const Ifd first = reader.first();
    if (const IfdField* field = first.find(orientation_tag); field != nullptr && field->value.size() <= 4)
        overwrite(field->value, bytes_of(1, static_cast<unsigned>(field->value.size()), reader.order()));
    const IfdField* across = first.find(x_resolution_tag);
    const IfdField* down = first.find(y_resolution_tag);
    if (swaps_axes && across != nullptr && down != nullptr && across->value.size() == down->value.size()) {
        overwrite(across->value, std::string(down->value));
        overwrite(down->value, std::string(across->value));
    }
    const Ifd second = reader.at(reader.number(first.link));
    const auto whole = [&](Tag tag) {
        return static_cast<std::uint64_t>(std::min<double>(reader.number(second.find(tag)), UINT32_MAX));
    };
    const std::string_view thumbnail =
        part_of(stored, whole(thumbnail_start_tag), whole(thumbnail_length_tag));
    erase(first.link);
    if (!thumbnail.starts_with("\xff\xd8")) return;
    erase(thumbnail);
    if (thumbnail.data() + thumbnail.size() == stored.data() + stored.size())
        exif.resize(exif.size() - thumbnail.size());
}

void read_exif_resolution(Metadata& metadata) {
    const IfdReader reader(metadata.exif);
    const Ifd first = reader.first();
    const IfdField* unit = first.find(resolution_unit_tag);
    const double code = unit != nullptr ? reader.number(unit) : unit_inch;
    const double scale = code == unit_inch ? 1 : code == unit_centimetre ? 100 / inches_in_a_metre : 0;
    metadata.x_dpi = scale * reader.number(first.find(x_resolution_tag));
    metadata.y_dpi = scale * reader.number(first.find(y_resolution_tag));
}

std::string exif_with_resolution(const Metadata& metadata) {
    const IfdReader reader(metadata.exif);
    Ifd first = reader.first();
    if (first.find(x_resolution_tag) != nullptr) return metadata.exif;
    const auto fraction = [&](double dpi) {
        constexpr int denominator = 1000;
        return bytes_of(std::llround(dpi * denominator), 4, reader.order()) +
               bytes_of(denominator, 4, reader.order());
    };
    const std::string across = fraction(metadata.x_dpi), down = fraction(metadata.y_dpi);
    // What the block holds stays in place, since a maker's notes may point into it. The inch is the default
    // unit.
    std::string block = first.fields.empty() ? "" : metadata.exif;
    std::erase_if(first.fields, [](const IfdField& field) { return field.tag == resolution_unit_tag; });
    first.fields.push_back({x_resolution_tag, ifd_rational, 1, across});
    first.fields.push_back({y_resolution_tag, ifd_rational, 1, down});
    append_first_ifd(block, std::move(first.fields), reader.order());
    return block;
}

std::string exif_of_tiff(std::string_view file, std::uint64_t directory) {
    const IfdReader reader(file);
    std::vector<IfdField> fields = descriptive_fields(reader.at(directory));
    std::string block;
    if (!fields.empty()) append_first_ifd(block, std::move(fields), reader.order());
    return block;
}

std::string tiff_with_exif(std::string_view file, std::string_view exif) {
    const IfdReader reader(file);
    std::vector<IfdField> fields = reader.first().fields;
    for (IfdField& field : descriptive_fields(IfdReader(exif).first())) fields.push_back(std::move(field));
    std::string longer(file);
    append_first_ifd(longer, std::move(fields), reader.order());
    return longer;
}

}  // namespace cloom::detail::io
