#include "base/fail.hpp"
#include "base/files.hpp"
#include "io/pixels.hpp"

#ifdef CLOOM_HAS_EXR

#include <fmt/ranges.h>

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>

namespace cloom::detail::io {
namespace {

using ChannelNames = std::vector<std::string>;

/// Which channels make the image, in its order.
ChannelNames picture_channels(const Imf::ChannelList& channels) {
    ChannelNames all;
    for (auto each = channels.begin(); each != channels.end(); ++each) all.emplace_back(each.name());
    // A renderer may put all its channels in layers, such as "Combined.R".
    ChannelNames layers;
    for (const std::string& name : all) {
        if (name == "R" || name == "Y") layers.insert(layers.begin(), "");
        if (name.ends_with(".R")) layers.push_back(name.substr(0, name.size() - 1));
    }
    const std::string layer = !layers.empty() && (layers.size() == 1 || layers[0].empty()) ? layers[0] : "";
    const auto has = [&](const char* name) { return std::ranges::count(all, layer + name) != 0; };
    ChannelNames chosen;
    if (has("R") && has("G") && has("B"))
        chosen = {layer + "R", layer + "G", layer + "B"};
    else if (has("Y"))
        chosen = ChannelNames(has("RY") ? 3 : 1, "Y");
    else if (all.size() == 1)
        return all;
    else
        fail("the EXR has no channels R, G and B, or Y; it has {}", fmt::join(all, ", "));
    if (has("A")) {
        chosen.resize(3, "Y");
        chosen.push_back(layer + "A");
    }
    return chosen;
}

Imf::PixelType exr_type_of(Type type) {
    return type == Type::f16 ? Imf::HALF : type == Type::f32 ? Imf::FLOAT : Imf::UINT;
}

Imf::FrameBuffer slices_of(const ConstView& image, const ChannelNames& names, const Imath::Box2i& window) {
    Imf::FrameBuffer slices;
    const std::size_t size = size_of(image.type);
    for (std::size_t c = 0; c < names.size(); ++c)
        slices.insert(names[c], Imf::Slice::Make(exr_type_of(image.type), row_of(image, 0) + c * size, window,
                                                 size * names.size(), image.pitch()));
    return slices;
}

/// The library's plainer interface makes RGB of luminance and chroma, and of gray with alpha.
void read_luminance(const std::string& file, const Imath::Box2i& window, const View& image) {
    Imf::StdISStream stream;
    stream.str(file);
    Imf::RgbaInputFile input(stream);
    HostPicture pixels(Type::f16, {image.shape.width, image.shape.height, 4});
    input.setFrameBuffer(Imf::ComputeBasePointer(static_cast<Imf::Rgba*>(pixels.view().data), window), 1,
                         static_cast<std::size_t>(image.shape.width));
    input.readPixels(window.min.y, window.max.y);
    copy_channels(pixels.view(), image);
}

}  // namespace

Description decode_exr(std::string_view file, const Sink& sink) try {
    const std::string bytes(file);
    Imf::StdISStream stream;
    stream.str(bytes);
    Imf::MultiPartInputFile input(stream);
    const Imf::Header& header = input.header(0);
    if (header.hasType() && Imf::isDeepData(header.type()))
        fail("the EXR holds deep data, which cloom does not read");
    const ChannelNames names = picture_channels(header.channels());
    const bool is_luminance = names.size() > 1 && names[0] == "Y";
    const auto all_are = [&](Imf::PixelType type) {
        return std::ranges::all_of(
            names, [&](const std::string& name) { return header.channels()[name].type == type; });
    };
    const Type type = is_luminance || all_are(Imf::HALF) ? Type::f16
                      : all_are(Imf::UINT)               ? Type::u32
                                                         : Type::f32;
    const Imath::Box2i window = header.dataWindow();
    if (window != header.displayWindow())
        sink.note("takes its data window, which differs from its display window");
    const auto write = [&](const View& image) {
        if (is_luminance) return read_luminance(bytes, window, image);
        Imf::InputPart part(input, 0);
        part.setFrameBuffer(slices_of(image, names, window));
        part.readPixels(window.min.y, window.max.y);
    };
    sink(type,
         {std::int64_t{window.max.x} - window.min.x + 1, std::int64_t{window.max.y} - window.min.y + 1,
          static_cast<int>(names.size())},
         write, {.is_premultiplied = is_float(type)});
    return {.frames = input.parts()};
} catch (const Iex::BaseExc& error) {
    fail("the EXR is damaged, cut short, or of a kind that OpenEXR does not read: {}", error.what());
}

void encode_exr(const ConstView& image, const SaveOptions&, std::FILE* file) try {
    const Shape& shape = image.shape;
    ChannelNames names{shape.channels == 1 ? "Y" : "R", "G", "B", "A"};
    names.resize(shape.channels);
    HostPicture pixels(image);
    if (shape.channels == 4 && is_float(image.type)) multiply_by_alpha(pixels.view());
    Imf::Header header(static_cast<int>(shape.width), static_cast<int>(shape.height));
    for (const std::string& name : names)
        header.channels().insert(name, Imf::Channel(exr_type_of(image.type)));
    Imf::StdOSStream stream;
    {
        // The file is complete once this is gone.
        Imf::OutputFile output(stream, header);
        output.setFrameBuffer(slices_of(pixels.view(), names, header.dataWindow()));
        output.writePixels(static_cast<int>(shape.height));
    }
    write_bytes(file, stream.str());
} catch (const Iex::BaseExc& error) {
    fail("OpenEXR failed: {}", error.what());
}

}  // namespace cloom::detail::io

#else

cloom::io::Description cloom::io::decode_exr(std::string_view, const Sink&) {
    lacks("OpenEXR", "libopenexr-dev", "openexr");
}

void cloom::io::encode_exr(const ConstView&, const SaveOptions&, std::FILE*) {
    decode_exr({}, {});
}

#endif
