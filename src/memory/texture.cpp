#include "memory/texture.hpp"

#include <fmt/format.h>

namespace cloom::runtime {
namespace {

constexpr std::array<std::size_t, 3> first_texel{};

}  // namespace

Texture::Texture(Context& context, cl_mem buffer, const Shape& shape, cl_channel_type type,
                 std::string_view name)
    : context_(&context),
      buffer_(buffer),
      region_{static_cast<std::size_t>(shape.width), static_cast<std::size_t>(shape.height), 1} {
    const cl_image_format layout{static_cast<cl_channel_order>(shape.channels == 1   ? CL_R
                                                               : shape.channels == 2 ? CL_RG
                                                                                     : CL_RGBA),
                                 type};
    cl_image_desc extent{};
    extent.image_type = CL_MEM_OBJECT_IMAGE2D;
    extent.image_width = region_[0];
    extent.image_height = region_[1];
    texture_ = create(fmt::format("make the image '{}'", name), cl().CreateImage, context.handle(),
                      CL_MEM_READ_WRITE, &layout, &extent, nullptr);
    check(cl().EnqueueCopyBufferToImage(context.queue(), buffer_, handle(), 0, first_texel.data(),
                                        region_.data(), 0, nullptr, nullptr),
          "copy an image");
}

void Texture::store() const {
    check(cl().EnqueueCopyImageToBuffer(context_->queue(), handle(), buffer_, first_texel.data(),
                                        region_.data(), 0, 0, nullptr, nullptr),
          "copy an image");
}

}  // namespace cloom::runtime
