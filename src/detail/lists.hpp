#pragma once

#include "detail/routines.hpp"

// A list is an array with a row for each entry. It may have none. Kernels see a list for each image of a
// batch, and users see those joined into one, whose last column names each row's image.
namespace cloom::detail {

/// The numbers in a row. Unlike `Image::shape`, it does not compute the list.
inline int columns_of(const Image& list) {
    return static_cast<int>(format_of(list).shape.width) * format_of(list).shape.channels;
}

/// The images whose lists an operator has joined into this one; 1 for any other list.
inline std::int64_t images_in(const Image& list) {
    return format_of(list).joined_images > 0 ? format_of(list).joined_images : 1;
}

/// What an operator's header calls the columns of this result, or the whole of it. It may be empty.
CLOOM_API std::span<const std::string> column_names(const Image& list);

/// A node whose kernels may use scan.cl and samples.cl, for lists of the type of this one.
CLOOM_API WholeKernel kernels_on_list(const Image& list, std::string_view source);

/// The list in f32, which needs no doubles on the device.
CLOOM_API Image in_f32(const Image& list);

/// A user's list as one for each image of a batch, with `least` columns or more.
CLOOM_API Image list_per_image(const char* name, const Image& list, int least, std::int64_t batch);

/// The same, in f32.
CLOOM_API Image floats_per_image(const char* name, const Image& list, int least, std::int64_t batch);

/// The lists of one node as the user gets them.
CLOOM_API std::vector<Image> joined(const std::vector<Image>& lists);
inline Image joined(const Image& list) {
    return joined(std::vector{list}).front();
}

/// Launches a kernel of one work-group for each image, which gets the local memory for `count_before` last.
template <class... Arguments>
void launch_scan(WholeKernel& node, bool is_cpu, const char* entry, const Arguments&... arguments) {
    const int group = is_cpu ? 1 : 256;
    node.launch(entry, work_groups(1, 1, group), arguments..., LocalBytes{group * sizeof(int)});
}

/// Launches sort.cl's passes over a list of at most `most` keys, which are rows of four u32. Gives them in
/// order.
inline Array sorted_keys(WholeKernel& node, Array list, std::int64_t most) {
    // Few passes, since a short list pays for their launches alone.
    constexpr int ways = 32;
    Array keys = list;
    for (std::int64_t run = 1; run < most; run *= ways) {
        const Array merged = node.scratch(Type::u32, 4, list.rows());
        node.launch("merge_runs", {list.rows(), 1}, list, keys, static_cast<int>(run), ways, merged);
        keys = merged;
    }
    return keys;
}

}  // namespace cloom::detail
