#include "detail/lists.hpp"

#include "base/fail.hpp"
#include "base/samples.hpp"
#include "opdef/definition.hpp"

#include <fmt/ranges.h>

namespace cloom::detail {
namespace {

void check_list(const char* name, const Image& list, int least, std::int64_t batch) {
    const Shape& shape = format_of(list).shape;
    const std::int64_t columns = shape.width * shape.channels;
    least += batch > 1 ? 1 : 0;
    if (shape.batch != 1 || shape.is_plain_tensor() || (shape.kept_axes & Shape::row_axis) == 0 ||
        columns < least || columns > 4096 || shape.height > 1 << 24)
        refuse_argument(name, "{} must have up to 2^24 rows of {} to 4,096 numbers{}, but its shape is ({})",
                        name, least, batch > 1 ? ", the last of which names an image of the batch" : "",
                        fmt::join(list.shape().dims(), ", "));
    if (const std::int64_t images = format_of(list).joined_images; batch > 1 && images > 0 && images != batch)
        refuse_argument(name, "{} must be of a batch of {}, but is of a batch of {}", name, batch, images);
}

}  // namespace

WholeKernel kernels_on_list(const Image& list, std::string_view source) {
    const Type type = list.type();
    if (type == Type::f16) refuse("a list cannot be f16; use convert(f32) first");
    return {list,
            {core_source("scan.cl"), core_source("samples.cl"), source},
            size_of(type) == 8 ? fmt::format("Sample=uint2 NUMBER=from_{}", name_of(type))
                               : fmt::format("Sample={} NUMBER=(float)", opdef::c_name(type))};
}

Image in_f32(const Image& list) {
    if (list.type() == Type::f32) return list;
    WholeKernel node = kernels_on_list(list, core_source("lists.cl"));
    const Array given = node.input(list), floats = node.list_like(Type::f32, columns_of(list), given);
    node.launch("to_f32", {columns_of(list), given.rows()}, given, columns_of(list), floats);
    return node.finish(floats);
}

Image list_per_image(const char* name, const Image& list, int least, std::int64_t batch) {
    check_list(name, list, least, batch);
    if (batch == 1) return list;
    const int columns = columns_of(list) - 1;
    WholeKernel node = kernels_on_list(list, core_source("lists.cl"));
    node.set_batch(batch);
    const Array given = node.input(list),
                own = node.list(format_of(list).type, columns, given.rows(1.0 / static_cast<double>(batch)));
    const Array stray = node.refusal(
        fmt::format("with a batch, the last column of {} must name an image from 0 to {}", name, batch - 1));
    launch_scan(node, is_on_a_cpu(list), "take_own_rows", given, columns, static_cast<int>(batch), own,
                stray);
    return node.finish(own);
}

Image floats_per_image(const char* name, const Image& list, int least, std::int64_t batch) {
    check_list(name, list, least, batch);
    return list_per_image(name, in_f32(list), least, batch);
}

std::vector<Image> joined(const std::vector<Image>& lists) {
    const std::int64_t batch = format_of(lists.front()).shape.batch;
    if (batch == 1) return lists;
    WholeKernel node(lists.front(), {core_source("join.cl")});
    std::vector<Array> results;
    for (const Image& list : lists) {
        const Type type = format_of(list).type;
        const double most = type == Type::f32 ? 0x1p24 : highest_of(type) + 1;
        if (static_cast<double>(batch) > most)
            refuse("a list of {} can name {} images in its last column, but the batch has {}", name_of(type),
                   most, batch);
        const Array own = node.input(list);
        results.push_back(node.joined_list(type, columns_of(list) + 1, own.rows(static_cast<double>(batch))));
        node.launch(fmt::format("join_{}", name_of(type)), {own.rows(), 1}, own, columns_of(list),
                    static_cast<int>(batch), results.back());
    }
    return node.finish(results);
}

}  // namespace cloom::detail
