// Uses each released name of the headers that are not generated. Lines are only ever added here.
// The functions are never called: it is enough that they compile and link.
#include "promises.hpp"

#include <cloom/cloom.hpp>
#include <cloom/external.hpp>
#include <cloom/io.hpp>
#include <cloom/opencl.hpp>

#include <gtest/gtest.h>

#pragma GCC diagnostic error "-Wconversion"

namespace released {

using namespace cloom;
using std::int64_t, std::size_t, std::uint64_t;
using std::optional, std::string, std::string_view, std::vector;
using Images = vector<Image>;
using Named = std::map<string, Image>;
using Owner = std::shared_ptr<const void>;
using Path = std::filesystem::path;
using Write = std::function<void(const View&)>;
using Look = std::function<void(const ConstView&)>;

static_assert(count_from_zero(Type::u8, Type::i8, Type::u16, Type::i16, Type::u32, Type::i32, Type::f16,
                              Type::f32, Type::i64, Type::f64));
static_assert(count_from_zero(Border::reflect101, Border::reflect, Border::replicate, Border::wrap,
                              Border::constant));
static_assert(count_from_zero(type_of<std::uint8_t>(), type_of<std::int8_t>(), type_of<std::uint16_t>(),
                              type_of<std::int16_t>(), type_of<std::uint32_t>(), type_of<std::int32_t>(),
                              Type::f16, type_of<float>(), type_of<int64_t>(), type_of<double>()));
static_assert(Shape::batch_axis == 1 && Shape::row_axis == 2 && Shape::column_axis == 4 &&
              Shape::Axis::channel_axis == 8);

static_assert(std::derived_from<Error, std::runtime_error> && std::derived_from<UsageError, Error> &&
              std::derived_from<external::Unsupported, Error>);
static_assert(std::constructible_from<Error, string> && std::constructible_from<UsageError, const char*> &&
              std::constructible_from<external::Unsupported, string>);
static_assert(std::regular<Device> && std::regular<Shape> && std::copyable<Image> && std::copyable<Kernel> &&
              std::copyable<Operator> && std::copyable<Pipeline> && std::movable<Stream>);
static_assert(std::same_as<View, BasicView<void>> && std::same_as<ConstView, BasicView<const void>>);

template <class Target, class... Sources>
constexpr bool takes = (std::convertible_to<Sources, Target> && ...);
static_assert(takes<Size, int> && takes<ConstView, View>);
static_assert(takes<ImageOrNumbers, int, float, double, Image, List>);
static_assert(takes<KernelArgument, bool, int, unsigned, int64_t, uint64_t, float, double, List,
                    vector<std::byte>, Image, Output, InOut, Local>);

/// Whether the variant starts with these alternatives.
template <class Variant, class... Alternatives>
constexpr bool holds = []<size_t... Index>(std::index_sequence<Index...>) {
    return (std::same_as<std::variant_alternative_t<Index, Variant>, Alternatives> && ...);
}(std::index_sequence_for<Alternatives...>());
static_assert(holds<Value, std::monostate, double, string, List, Image>);
static_assert(holds<KernelArgument::Variant, int64_t, uint64_t, double, List, vector<std::byte>, Image,
                    Output, InOut, Local>);

void types(Type type, const Shape& shape, const View& view, std::span<const int64_t> dims) {
    is<size_t>(size_of(type));
    is<string_view>(name_of(type));
    is<int>(Size(3).width);
    is<int>(Size{3, 5}.height);
    is<Shape>(Shape::from_dims(dims));
    is<vector<int64_t>>(shape.dims());
    is<int64_t>(shape.samples());
    is<size_t>(view.row_bytes());
    is<size_t>(view.pitch());
}

void device(const Device& device, string_view word) {
    is<Device>(Device(word));
    is<DeviceInfo>(device.info());
    is<bool>(device.info().has_extension(word));
    is<vector<std::pair<string, string>>>(device.details());
    is<vector<Device>>(devices());
    set_default_device(device);
}

void image(const Image& image, const Images& images, const View& view, const Device& device,
           const Owner& owner, const Write& write, const Look& look, const EvaluateOptions& options) {
    const ConstView samples = view;
    is<Images>(Images{Image(view), Image(samples), Image(samples, device), Image(vector<float>{1}),
                      Image(vector<int64_t>{1}, device), Image({view.data, Type::u8, {4, 4}})});
    is<Image>(Image::fill(Type::u8, view.shape, write));
    is<Image>(Image::fill(Type::u8, {4, 4}, write, device));
    is<Image>(Image::share(samples, owner));
    is<Image>(Image::share(view, owner, device));
    is<Type>(image.type());
    is<Shape>(image.shape());
    is<Device>(image.device());
    image.read(view);
    image.read({view.data, Type::u8, image.shape()});
    image.view(look);
    image.view([](const auto& shown) { is<ConstView>(shown); });
    is<Image>(image.to(device));
    is<vector<std::uint8_t>>(image.to_vector<std::uint8_t>());
    evaluate(images);
    evaluate({image});
    evaluate({image, image}, {.check = true});
    evaluate(images, options);
}

void inspect(const Image& image, const Images& images, const EvaluateOptions& options,
             const std::function<void()>& work) {
    is<vector<KernelReport>>(explain({image}));
    is<vector<KernelReport>>(explain(images, options));
    is<vector<KernelReport>>(profile({image}));
    is<vector<KernelReport>>(profile(images, options));
    is<Size>(overlap(images, {image}));
    is<vector<TraceEvent>>(trace(work));
    is<Counters>(counters());
    is<string_view>(version());
}

void io(const Image& image, const Path& path, const LoadOptions& loading, const SaveOptions& saving) {
    is<Image>(load("photo.png"));
    is<Image>(load(path, loading));
    is<Photo>(load_photo(path));
    is<Photo>(load_photo(path, loading));
    save(image, "photo.png");
    save(image, path, saving);
}

void kernel(const Kernel& kernel, const Image& image, string_view text, const Path& path,
            const vector<KernelArgument>& arguments, const KernelOptions& building,
            const LaunchOptions& launching) {
    is<Output>(Output::like(image));
    is<KernelArgument::Variant>(arguments[0].value);
    is<Kernel>(Kernel::from_source(text));
    is<Kernel>(Kernel::from_source(text, text));
    is<Kernel>(Kernel::from_source(text, text, building));
    is<Kernel>(Kernel::from_file(path));
    is<Kernel>(Kernel::from_file(path, text));
    is<Kernel>(Kernel::from_file(path, text, building));
    is<Device>(kernel.device());
    is<Images>(kernel.run({image, Output::like(image), InOut{image}, Local{4}, 1, 0.5}));
    is<Images>(kernel.run(arguments, launching));
}

void any_operator(const Operator& op, const Image& image, string_view text, const Path& path,
                  const vector<Argument>& arguments) {
    is<Value>(ImageOrNumbers{1, 2, 3}.value);
    is<Value>(ImageOrNumbers{{1, 2}, {3, 4}}.value);
    is<Operator>(Operator::builtin(text));
    is<Operator>(Operator::from_file(path));
    is<Operator>(Operator::from_source(text));
    is<OperatorInfo>(op.info());
    is<Image>(op(image, 1, 0.5, true, "word", List{{1, 2}}, Argument{"name", 2.0}));
    is<Images>(op.apply(arguments));
    is<Images>(op.apply({{"src", image}, {"border", "wrap"}, {"", 1.0}}));
    is<vector<Operator>>(operators());
}

void pipeline(const Pipeline& pipeline, const Image& image, const Named& inputs, string_view text,
              const Path& path, const PipelineOptions& options, const Pipeline::Results& before) {
    is<Pipeline>(Pipeline(text));
    is<Pipeline>(Pipeline("gray", options));
    is<Pipeline>(Pipeline::from_file(path));
    is<Pipeline>(Pipeline::from_file(path, options));
    is<Image>(pipeline(image));
    is<Pipeline::Results>(pipeline.apply({{"in", image}}));
    is<Pipeline::Results>(pipeline.apply(inputs, before));
    is<Pipeline::Results>(pipeline.apply(inputs, {}));
    is<bool>(pipeline.is_copy());
    is<string>(pipeline.first_eager_step());
}

void stream(const Device& device, const View& view, const Write& write, const Look& look) {
    Stream stream;
    stream = Stream(device);
    is<Image>(stream.upload(Type::u8, view.shape, write));
    stream.push(stream.upload(view));
    is<size_t>(std::as_const(stream).size());
    stream.pop(look);
    stream.pop(view);
}

void beside_opencl(const Image& image, const Device& device, cl_command_queue queue, cl_mem memory,
                   const opencl::Buffer& buffer, const Owner& owner) {
    is<opencl::Handles>(opencl::handles());
    is<opencl::Handles>(opencl::handles(device));
    is<Device>(opencl::adopt(queue));
    opencl::order(queue, queue);
    is<Image>(opencl::import_buffer(buffer));
    is<Image>(opencl::import_buffer(buffer, device));
    is<Image>(opencl::import_buffer(buffer, device, owner));
    is<Image>(opencl::import_image(memory));
    is<Image>(opencl::import_image(memory, device));
    is<Image>(opencl::import_image(memory, device, owner));
    is<opencl::Buffer>(opencl::export_buffer(image));
    opencl::write_buffer(image, buffer);
    opencl::write_image(image, memory);
}

void external_memory(const Image& image, const Device& device, int descriptor, unsigned texture, void* egl,
                     AHardwareBuffer* buffer, const vector<external::Plane>& planes, Size size,
                     const external::Options& options) {
    using namespace external;
    is<Images>(import_dma_buf(descriptor, planes));
    is<Images>(import_dma_buf(descriptor, planes, options));
    is<Image>(import_hardware_buffer(buffer));
    is<Image>(import_hardware_buffer(buffer, options));
    is<Image>(import_hardware_buffer(buffer, options, YuvMatrix::bt709));
    is<Image>(import_hardware_buffer(buffer, options, YuvMatrix::bt709, YuvRange::limited));
    is<Image>(import_egl_image(egl, egl, size));
    is<Image>(import_egl_image(egl, egl, size, options));
    is<Device>(share_with_egl());
    is<Device>(share_with_egl(device));
    is<Image>(import_gl_texture(texture, size));
    is<Image>(import_gl_texture(texture, size, options));
    write_gl_texture(image, texture);
    write_gl_texture(image, texture, true);
}

// Programs fill these structures in order, so a new field goes last.
TEST(Released, FieldsKeepTheirTypesAndOrder) {
    const bool kept[] = {
        starts_with<string, string, string, string, string, string, int, uint64_t, bool, uint64_t, uint64_t,
                    size_t, vector<size_t>, vector<string>>(
            &DeviceInfo::name, &DeviceInfo::platform, &DeviceInfo::vendor, &DeviceInfo::type,
            &DeviceInfo::version, &DeviceInfo::driver_version, &DeviceInfo::compute_units,
            &DeviceInfo::memory_bytes, &DeviceInfo::shares_host_memory, &DeviceInfo::largest_allocation_bytes,
            &DeviceInfo::local_memory_bytes, &DeviceInfo::largest_work_group,
            &DeviceInfo::largest_work_group_sides, &DeviceInfo::extensions),
        starts_with<int64_t, int64_t, int, int64_t, unsigned, int>(&Shape::width, &Shape::height,
                                                                   &Shape::channels, &Shape::batch,
                                                                   &Shape::kept_axes, &Shape::planes),
        starts_with<void*, Type, Shape, size_t>(&View::data, &View::type, &View::shape, &View::row_stride),
        starts_with<const void*, Type, Shape, size_t>(&ConstView::data, &ConstView::type, &ConstView::shape,
                                                      &ConstView::row_stride),
        starts_with<bool, bool, bool>(&EvaluateOptions::fuse, &EvaluateOptions::wait,
                                      &EvaluateOptions::check),
        starts_with<string, vector<string>, string, string, string, uint64_t, double>(
            &KernelReport::name, &KernelReport::steps, &KernelReport::schedule, &KernelReport::split_reason,
            &KernelReport::source, &KernelReport::bytes, &KernelReport::microseconds),
        starts_with<string, string, string, double, double, uint64_t>(
            &TraceEvent::category, &TraceEvent::name, &TraceEvent::device, &TraceEvent::start_microseconds,
            &TraceEvent::microseconds, &TraceEvent::bytes),
        starts_with<uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t>(
            &Counters::plans_made, &Counters::programs_built, &Counters::programs_loaded,
            &Counters::kernels_launched, &Counters::buffers_allocated, &Counters::buffers_in_use),
        starts_with<optional<Device>, int64_t, int>(&LoadOptions::device, &LoadOptions::max_pixels,
                                                    &LoadOptions::shrink_to),
        starts_with<Image, string>(&Photo::image, &Photo::icc_profile),
        starts_with<optional<int>, string>(&SaveOptions::quality, &SaveOptions::icc_profile),
        starts_with<Type, Shape>(&Output::type, &Output::shape),
        starts_with<Image>(&InOut::image),
        starts_with<size_t>(&Local::count),
        starts_with<string, optional<Device>>(&KernelOptions::build_options, &KernelOptions::device),
        starts_with<vector<size_t>, vector<size_t>, bool>(&LaunchOptions::range, &LaunchOptions::group,
                                                          &LaunchOptions::check),
        starts_with<vector<double>, vector<int64_t>>(&List::numbers, &List::dims),
        starts_with<string, Value>(&Argument::name, &Argument::value),
        starts_with<string, string, string, bool, bool, Value, optional<double>, optional<double>,
                    vector<string>>(&ParameterInfo::name, &ParameterInfo::kind, &ParameterInfo::description,
                                    &ParameterInfo::required, &ParameterInfo::keyword_only,
                                    &ParameterInfo::default_value, &ParameterInfo::minimum,
                                    &ParameterInfo::maximum, &ParameterInfo::choices),
        starts_with<string, double, double, double, string>(&Bound::condition, &Bound::within,
                                                            &Bound::relative, &Bound::share, &Bound::reason),
        starts_with<string, string, vector<Type>, vector<ParameterInfo>, vector<string>, string, string,
                    vector<Bound>>(&OperatorInfo::name, &OperatorInfo::summary, &OperatorInfo::types,
                                   &OperatorInfo::parameters, &OperatorInfo::results, &OperatorInfo::subject,
                                   &OperatorInfo::opencv_name, &OperatorInfo::bounds),
        starts_with<vector<string>, vector<Operator>>(&PipelineOptions::inputs, &PipelineOptions::operators),
        starts_with<Images, Named, int64_t>(&Pipeline::Results::outputs, &Pipeline::Results::named,
                                            &Pipeline::Results::frame),
        starts_with<cl_platform_id, cl_device_id, cl_context, cl_command_queue>(
            &opencl::Handles::platform, &opencl::Handles::device, &opencl::Handles::context,
            &opencl::Handles::queue),
        starts_with<cl_mem, Type, Shape, size_t, size_t>(&opencl::Buffer::memory, &opencl::Buffer::type,
                                                         &opencl::Buffer::shape, &opencl::Buffer::row_stride,
                                                         &opencl::Buffer::offset),
        starts_with<optional<Device>, bool, Owner>(&external::Options::device, &external::Options::allow_copy,
                                                   &external::Options::owner),
        starts_with<Type, Shape, size_t, size_t>(&external::Plane::type, &external::Plane::shape,
                                                 &external::Plane::row_stride, &external::Plane::offset),
    };
    for (size_t line = 0; line < std::size(kept); ++line) EXPECT_TRUE(kept[line]) << "entry " << line;
}

TEST(Released, AFieldInTheMiddleIsNoticed) {
    struct Grown {
        bool fuse, inserted, wait;
    };
    EXPECT_TRUE((starts_with<bool, bool>(&Grown::fuse, &Grown::inserted)));
    EXPECT_FALSE((starts_with<bool, bool>(&Grown::fuse, &Grown::wait)));
}

TEST(Released, FieldsKeepTheirDefaults) {
    const Shape shape;
    EXPECT_TRUE(shape.samples() == 1 && shape.planes == 0 && shape.dims() == vector<int64_t>({1, 1}));
    EXPECT_TRUE(View().type == Type::u8 && View().row_stride == 0 && Output().type == Type::u8);
    EXPECT_TRUE(EvaluateOptions().fuse && EvaluateOptions().wait && !EvaluateOptions().check);
    EXPECT_TRUE(!LoadOptions().device && LoadOptions().max_pixels == 1 << 28 && LoadOptions().shrink_to == 0);
    EXPECT_TRUE(!SaveOptions().quality && SaveOptions().icc_profile.empty());
    EXPECT_TRUE(!KernelOptions().device && KernelOptions().build_options.empty());
    EXPECT_TRUE(LaunchOptions().range.empty() && LaunchOptions().group.empty() && !LaunchOptions().check);
    EXPECT_TRUE(Pipeline::Results().frame == 0 && !external::Options().allow_copy);
    const opencl::Buffer buffer;
    EXPECT_TRUE(buffer.type == Type::u8 && buffer.row_stride == 0 && buffer.offset == 0);
    const external::Plane plane;
    EXPECT_TRUE(plane.type == Type::u8 && plane.row_stride == 0 && plane.offset == 0);
}

}  // namespace released
