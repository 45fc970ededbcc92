// Packs pictures of many sizes into one array, which one kernel then resizes.
#include "api/image.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/shape.hpp"
#include "memory/transfer.hpp"
#include "primitives.hpp"

#include <fmt/ranges.h>

#include <cloom/stack.hpp>

#include <bit>
#include <cstring>
#include <thread>

namespace cloom {
namespace {

/// Where each picture's rows go. Everything is counted in samples.
class Packing {
public:
    struct Part {
        /// Of the picture: the first row, the rows, the first sample of each and their number.
        std::int64_t top, rows, left, length;
        std::int64_t start;
    };

    /// A copy on the device takes whole rows.
    Packing(const std::vector<graph::Format>& formats, const StackOptions& options, bool takes_whole_rows) {
        if (formats.empty()) refuse("there are no pictures");
        type = formats.front().type;
        channels_ = formats.front().shape.channels;
        if (type != Type::u8 && type != Type::f32)
            refuse("the pictures must be u8 or f32, but are {}", name_of(type));
        for (const auto& [name, count] :
             {std::pair("boxes", options.boxes.size()), {"flips", options.flips.size()}}) {
            if (count != 0 && count != formats.size())
                refuse("there are {} pictures, but {} {}", formats.size(), count, name);
        }
        for (std::size_t i = 0; i < formats.size(); ++i) add(i, formats[i], options, takes_whole_rows);
    }

    /// Few lengths occur, so that the pool can use its buffers again. The kernel reads a little past the end.
    Shape shape() const {
        const auto step = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(end_)) / 8);
        return {round_up(end_ + 16, std::max<std::int64_t>(step, 1))};
    }

    Image resized(const Image& packed, Size size, const StackOptions& options) const {
        return primitive::stack_packed(packed, places_, channels_, size, options.interpolation);
    }

    Type type;
    std::vector<Part> parts;

private:
    void add(std::size_t i, const graph::Format& format, const StackOptions& options, bool takes_whole_rows) {
        const Shape& shape = format.shape;
        if (format.type != type || shape.channels != channels_ || shape.batch != 1 || shape.height == 0 ||
            shape.is_plain_tensor())
            refuse(
                "each picture must be one image of {} with {} channels, as the first is, but picture {} is "
                "{}, {}",
                name_of(type), channels_, i, describe(shape), name_of(format.type));
        std::array<std::int64_t, 4> box{0, 0, shape.width, shape.height};
        if (!options.boxes.empty()) std::ranges::copy(options.boxes[i], box.begin());
        const auto [x, y, width, height] = box;
        if (x < 0 || y < 0 || width < 1 || height < 1 || x + width > shape.width || y + height > shape.height)
            refuse("the box [{}] must lie inside picture {}, which is {}", fmt::join(box, ", "), i,
                   describe(shape));
        const std::int64_t left = takes_whole_rows ? 0 : x * channels_;
        const std::int64_t length = (takes_whole_rows ? shape.width : width) * channels_;
        const std::int64_t start = round_up(end_, length);
        parts.push_back({y, height, left, length, start});
        end_ = start + height * length;
        if (end_ * static_cast<std::int64_t>(size_of(type)) > 1 << 30)
            refuse("the pictures of one batch may have 1 GiB in all");
        for (const std::int64_t number : {width, height, start + x * channels_ - left, length})
            places_.numbers.push_back(static_cast<double>(number));
        places_.numbers.push_back(!options.flips.empty() && options.flips[i] ? 1 : 0);
    }

    int channels_;
    std::int64_t end_ = 0;
    List places_;
};

template <class Make>
Image naming_mistakes(const Make& make) try {
    return make();
} catch (const UsageError& error) {
    constexpr std::string_view inner = "stack_packed: ";
    const std::string_view message = error.what();
    refuse("stack_resized: {}", message.substr(message.starts_with(inner) ? inner.size() : 0));
}

void pack_from_host(const std::vector<ConstView>& pictures, const Packing& packing, const View& target) {
    const std::size_t sample = size_of(packing.type);
    // A thread costs about as much as copying a megabyte.
    const std::size_t threads = std::clamp<std::size_t>(target.row_bytes() >> 22U, 1,
                                                        std::max(std::thread::hardware_concurrency(), 1U));
    in_parallel(threads, [&](std::size_t thread) {
        for (std::size_t i = thread; i < pictures.size(); i += threads) {
            const Packing::Part& part = packing.parts[i];
            for (std::int64_t row = 0; row < part.rows; ++row)
                std::memcpy(static_cast<char*>(target.data) + (part.start + row * part.length) * sample,
                            static_cast<const char*>(pictures[i].data) +
                                (part.top + row) * pictures[i].pitch() + part.left * sample,
                            part.length * sample);
        }
    });
}

void pack_on_device(const Image& picture, const Packing::Part& part, const Image& packed) {
    if (picture.device() != packed.device()) refuse("the pictures must be on one device");
    runtime::Context& context = runtime::Context::of(packed.device());
    exec::need_one_buffer({picture.type(), picture.shape()}, context.limits());
    const Image ready = exec::computed(picture);
    const exec::Storage& source = exec::Handles::result(ready).storage;
    const std::size_t row_bytes = part.length * size_of(picture.type());
    runtime::copy_rows(context, {source.band(), source.pitch(), static_cast<std::size_t>(part.top)},
                       {exec::Handles::result(packed).storage.band(), row_bytes,
                        static_cast<std::size_t>(part.start / part.length)},
                       row_bytes, part.rows);
}

}  // namespace

Image stack_resized(const std::vector<Image>& pictures, Size size, const StackOptions& options) {
    return naming_mistakes([&] {
        std::vector<graph::Format> formats;
        for (const Image& picture : pictures) formats.push_back({picture.type(), picture.shape()});
        const Packing packing(formats, options, true);
        const Image packed = exec::blank_image(packing.type, packing.shape(), pictures.front().device());
        for (std::size_t i = 0; i < pictures.size(); ++i)
            pack_on_device(pictures[i], packing.parts[i], packed);
        return packing.resized(packed, size, options);
    });
}

Image stack_resized(const std::vector<ConstView>& pictures, Size size, const StackOptions& options,
                    const Device& device) {
    return naming_mistakes([&] {
        std::vector<graph::Format> formats;
        for (const ConstView& picture : pictures)
            formats.push_back({exec::checked(picture).type, picture.shape});
        const Packing packing(formats, options, false);
        const auto pack = [&](const View& target) { pack_from_host(pictures, packing, target); };
        return packing.resized(Image::fill(packing.type, packing.shape(), pack, device), size, options);
    });
}

}  // namespace cloom
