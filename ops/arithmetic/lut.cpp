#include "arithmetic/internal/tables.hpp"
#include "base/fail.hpp"
#include "base/samples.hpp"
#include "detail/routines.hpp"

#include <cmath>

namespace cloom::composite {
namespace {

/// A CPU holds a table of 256 bytes in its registers.
Image look_up_each_channel(const Image& src, const List& table, int channels) {
    std::optional<Image> result;
    for (int c = 0; c < channels; ++c) {
        List own;
        for (std::size_t i = c; i < table.numbers.size(); i += channels)
            own.numbers.push_back(table.numbers[i]);
        const Image entries = primitive::look_up(
            src.shape().channels == 1 ? src : cloom::extract_channel(src, c), own, Type::u8);
        result = result ? cloom::merge(*result, entries) : entries;
    }
    return *result;
}

}  // namespace

/// Replaces each sample by its entry in a table.
/// @opencv LUT
/// @types T = u8 u16
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @table table  An entry for each of the 256 or 65,536 levels, or for each level one for each channel. A table of colours makes a gray image a colour one.
/// @param type default=open binds=U  The result's type: an image's own if the table is one, else the input's.
OP Image lut(const Image& src, const ImageOrNumbers& table, std::optional<Type> type) {
    const auto levels = static_cast<std::int64_t>(highest_of(src.type())) + 1;
    const int channels = src.shape().channels;
    const Shape shape = table_shape(table);
    const std::int64_t entries = shape.samples() / shape.batch;
    const bool gives_colours =
        channels == 1 && entries > levels && entries <= 4 * levels && entries % levels == 0;
    if (entries != levels && entries != levels * channels && !gives_colours)
        refuse_argument("table", "table must have {} entries, or as many for each channel, but has {}",
                        levels, entries);
    if (entries > levels && shape.channels == 1 && shape.width == levels)
        refuse_argument("table",
                        "table must have a row for each level, but has one for each channel; transpose it");
    const auto* image = std::get_if<Image>(&table.value);
    const Type result = type.value_or(image != nullptr ? image->type() : src.type());
    const ImageOrNumbers flat = image != nullptr ? ImageOrNumbers(cloom::convert(*image, result))
                                                 : List{std::get<List>(table.value).numbers};
    const auto* list = std::get_if<List>(&table.value);
    if (entries > levels && list != nullptr && src.type() == Type::u8 && result == Type::u8 &&
        detail::limits_for(src).is_cpu)
        return look_up_each_channel(src, *list, static_cast<int>(entries / levels));
    if (gives_colours)
        return primitive::look_up_colours(src, flat, static_cast<int>(entries / levels), result);
    return entries == levels ? primitive::look_up(src, flat, result)
                             : primitive::look_up_channels(src, flat, channels, result);
}

}  // namespace cloom::composite
