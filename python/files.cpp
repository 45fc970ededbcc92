#include "files.hpp"

#include "arrays.hpp"
#include "device_choice.hpp"

#include <cloom/video.hpp>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

namespace cloom::python {
namespace {

namespace nb = nanobind;
using nb::literals::operator""_a;
using Path = std::filesystem::path;
using Unlocked = nb::call_guard<nb::gil_scoped_release>;

nb::bytes to_bytes(const std::string& bytes) {
    return nb::bytes(bytes.data(), bytes.size());
}

std::string from_bytes(const nb::bytes& bytes) {
    return {bytes.c_str(), bytes.size()};
}

void bind_descriptions(nb::module_& module) {
    nb::class_<ColorTags>(module, "ColorTags",
                          "What a file says about its colours, in FFmpeg's words, such as 'bt709'. Each is "
                          "empty if it does not say.")
        .def(nb::init<std::string, std::string, std::string, std::string>(), nb::kw_only(), "matrix"_a = "",
             "range"_a = "", "primaries"_a = "", "transfer"_a = "")
        .def_ro("matrix", &ColorTags::matrix)
        .def_ro("range", &ColorTags::range)
        .def_ro("primaries", &ColorTags::primaries)
        .def_ro("transfer", &ColorTags::transfer);
    nb::class_<Metadata>(module, "Metadata",
                         "A picture's EXIF block, XMP packet and pixels per inch, for the upright picture.")
        .def(
            "__init__",
            [](Metadata* self, const nb::bytes& exif, const nb::bytes& xmp, double x_dpi, double y_dpi) {
                new (self) Metadata{from_bytes(exif), from_bytes(xmp), x_dpi, y_dpi};
            },
            nb::kw_only(), "exif"_a = nb::bytes(""), "xmp"_a = nb::bytes(""), "x_dpi"_a = 0.0,
            "y_dpi"_a = 0.0)
        .def_prop_ro("exif", [](const Metadata& metadata) { return to_bytes(metadata.exif); })
        .def_prop_ro("xmp", [](const Metadata& metadata) { return to_bytes(metadata.xmp); })
        .def_ro("x_dpi", &Metadata::x_dpi)
        .def_ro("y_dpi", &Metadata::y_dpi);
    nb::class_<FileInfo>(module, "FileInfo",
                         "What a picture or a video is. A number is 0 if the file does not say.")
        .def_ro("format", &FileInfo::format)
        .def_prop_ro("shape", [](const FileInfo& info) { return dims_of(info.shape); })
        .def_prop_ro(
            "dtype", [](const FileInfo& info) { return dtype_of(info.type); },
            nb::sig("def dtype(self) -> numpy.dtype[numpy.generic]"))
        .def_ro("frames", &FileInfo::frames)
        .def_ro("rate", &FileInfo::rate)
        .def_ro("pixel_aspect", &FileInfo::pixel_aspect)
        .def_ro("color", &FileInfo::color)
        .def_ro("metadata", &FileInfo::metadata)
        .def_ro("on_load", &FileInfo::on_load)
        .def("__repr__", [](const FileInfo& info) {
            return nb::str("<cloom.FileInfo {} {} {}>")
                .format(info.format, dims_of(info.shape), std::string(name_of(info.type)));
        });
}

void bind_pictures(nb::module_& module) {
    module.attr("MAX_PIXELS") = LoadOptions().max_pixels;
    module.def(
        "load",
        [](const Path& path, const DeviceChoice& device, std::int64_t max_pixels, int shrink_to,
           bool as_stored) {
            const Photo photo = [&] {
                const nb::gil_scoped_release unlocked;
                return load_photo(path, {chosen(device), max_pixels, shrink_to, as_stored});
            }();
            return std::pair(photo.image, to_bytes(photo.icc_profile));
        },
        nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg(),
        nb::sig("def load(path: str | os.PathLike[str], device: Device | str | None, max_pixels: int, "
                "shrink_to: int, as_stored: bool, /) -> tuple[Image, bytes]"));
    module.def(
        "file_info",
        [](const Path& path, int shrink_to, bool as_stored) {
            return file_info(path, {.shrink_to = shrink_to, .as_stored = as_stored});
        },
        Unlocked(),
        nb::sig(
            "def file_info(path: str | os.PathLike[str], shrink_to: int, as_stored: bool, /) -> FileInfo"));
    module.def(
        "save",
        [](const Image& image, const Path& path, std::optional<int> quality, const nb::bytes& profile,
           const Metadata& metadata, const ColorTags& color) {
            const SaveOptions options{quality, from_bytes(profile), metadata, color};
            const nb::gil_scoped_release unlocked;
            save(image, path, options);
        },
        nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg(),
        nb::sig("def save(image: Image, path: str | os.PathLike[str], quality: int | None, icc_profile: "
                "bytes, metadata: Metadata, color: ColorTags, /) -> None"));
}

/// The choices of `matrix` and `range` come as their places in the lists of `from_yuv`.
void bind_videos(nb::module_& module) {
    nb::class_<VideoReader>(module, "VideoReader")
        .def(
            "__init__",
            [](VideoReader* self, const Path& path, const DeviceChoice& device, std::int64_t max_pixels,
               bool native, double rate, const std::string& raw, std::pair<int, int> size,
               std::optional<int> matrix, std::optional<int> range) {
                VideoReadOptions options{chosen(device), max_pixels, native,
                                         rate,           raw,        {size.first, size.second}};
                if (matrix) options.matrix = static_cast<YuvMatrix>(*matrix);
                if (range) options.range = static_cast<YuvRange>(*range);
                new (self) VideoReader(path, options);
            },
            nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
            nb::arg().none(), nb::arg().none(), Unlocked(),
            nb::sig("def __init__(self, path: str | os.PathLike[str], device: Device | str | None, "
                    "max_pixels: int, native: bool, "
                    "rate: float, raw: str, size: tuple[int, int], matrix: int | None, range: int | None, /) "
                    "-> None"))
        .def(
            "read",
            [](VideoReader& reader) {
                const std::optional<Frame> frame = reader.read();
                return frame ? std::optional(std::pair(frame->image, frame->time)) : std::nullopt;
            },
            Unlocked())
        .def("info", &VideoReader::info, Unlocked())
        .def("notice", [](const VideoReader& reader) { return to_bytes(reader.notice()); });
    nb::class_<VideoWriter>(module, "VideoWriter")
        .def(
            "__init__",
            [](VideoWriter* self, const Path& path, const VideoReader* like, double rate,
               const std::string& format, const std::string& codec, std::optional<int> quality, bool audio,
               bool keep_metadata) {
                new (self) VideoWriter(path, {like, rate, format, codec, quality, audio, keep_metadata});
            },
            nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
            nb::arg(), Unlocked(),
            nb::sig("def __init__(self, path: str | os.PathLike[str], like: VideoReader | None, rate: float, "
                    "format: str, "
                    "codec: str, quality: int | None, audio: bool, keep_metadata: bool, /) -> None"))
        .def("write", &VideoWriter::write, "image"_a, "time"_a.none(), Unlocked())
        .def("close", &VideoWriter::close, Unlocked())
        .def("notice", [](const VideoWriter& writer) { return to_bytes(writer.notice()); });
}

}  // namespace

void bind_files(nb::module_& module) {
    bind_descriptions(module);
    bind_pictures(module);
    bind_videos(module);
}

}  // namespace cloom::python
