#include "internal/lists.hpp"

#include "base/samples.hpp"

#include <fmt/ranges.h>

namespace cloom::vision {
namespace {

/// The kernels of lists.cl, for a list of u8, i32 or f32.
WholeKernel on_lists(const Image& list) {
    return {list,
            {kernel_source("scan.cl"), kernel_source("lists.cl")},
            fmt::format("Sample={}", format_of(list).type == Type::u8    ? "uchar"
                                     : format_of(list).type == Type::i32 ? "int"
                                                                         : "float")};
}

template <class T>
HostResults narrowed(std::span<const ConstView> inputs) {
    const ConstView& list = inputs.front();
    std::vector<float> numbers;
    for (std::int64_t row = 0; row < list.shape.height; ++row) {
        for (std::int64_t i = 0; i < list.shape.width * list.shape.channels; ++i)
            numbers.push_back(static_cast<float>(row_of<T>(list, row)[i]));
    }
    return {bytes_of(numbers)};
}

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

Image in_f32(const Image& list) {
    const graph::Format& format = format_of(list);
    if (format.type == Type::f32) return list;
    if (size_of(format.type) == 8)
        return host_step("to_f32", {list}, {list_format(Type::f32, columns_of(list), format.shape.batch)},
                         format.type == Type::f64 ? narrowed<double> : narrowed<std::int64_t>)
            .front();
    WholeKernel node = on_lists(list);
    const Array given = node.input(list), floats = node.list_like(Type::f32, columns_of(list), given);
    node.launch("to_f32", {columns_of(list), given.rows()}, given, columns_of(list), floats);
    return node.finish(floats);
}

Image list_per_image(const char* name, const Image& list, int least, std::int64_t batch) {
    check_list(name, list, least, batch);
    if (batch == 1) return list;
    const int columns = columns_of(list) - 1;
    WholeKernel node = on_lists(list);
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
    WholeKernel node(lists.front(), {kernel_source("join.cl")});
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

}  // namespace cloom::vision
