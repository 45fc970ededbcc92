#include "base/fail.hpp"
#include "base/lru.hpp"
#include "detail/batcher.hpp"
#include "detail/calls.hpp"
#include "tensors/selection.hpp"
#include "tensors/target.hpp"

#include <cloom/network.hpp>

#include <algorithm>
#include <mutex>

namespace cloom::composite {
namespace {

/// The last few models stay loaded until their files change.
std::shared_ptr<const nn::Network> network_in(const std::filesystem::path& path,
                                              const nn::NetworkOptions& options) {
    // Never destroyed, like the contexts that their weights lie on.
    static auto* const networks = new Lru<std::shared_ptr<const nn::Network>>(4);
    static std::mutex mutex;
    std::string key = detail::file_stamp(path);
    append_bytes(key, options.precision);
    for (const Operator& op : options.operators) append_bytes(key, detail::identity_of(op));
    const std::scoped_lock lock(mutex);
    return networks->get(key, [&] { return std::make_shared<const nn::Network>(path, options); });
}

/// Whether all its inputs have one shape, but for an open first axis. A large one fills a device by itself.
bool suits_batches(const nn::ModelInfo& info, const Image& src, const Images& outputs) {
    constexpr std::int64_t most_samples = 1 << 21;
    const auto is_open = [](std::int64_t length) { return length < 0; };
    const auto is_one = [](const Image& image) {
        const nn::Dims dims = image.shape().dims();
        return !dims.empty() && dims[0] == 1;
    };
    const std::optional<nn::Dims>& dims = info.inputs[0].dims;
    return info.inputs.size() == 1 && is_one(src) && src.shape().samples() <= most_samples && dims &&
           is_open(dims->front()) && std::ranges::count_if(*dims, is_open) == 1 &&
           std::ranges::all_of(outputs, is_one);
}

/// Gives nothing if the outputs do not have a part for each input.
Images run_batch(const nn::Network& network, const Images& inputs) {
    nn::Tensors parts;
    for (const Image& input : inputs) parts.push_back(nn::from_image(input));
    const Image batch = nn::to_image(nn::concatenated(parts, 0));
    evaluate({batch}, {.wait = false});
    Images outputs;
    try {
        outputs = network.apply({batch});
    } catch (const UsageError&) {
        // Exporters often leave a length of 1 inside a model whose input has an open one.
        return {};
    }
    const auto has_all = [&](const Image& output) {
        return output.shape().dims().at(0) == std::ssize(inputs);
    };
    if (!std::ranges::all_of(outputs, has_all)) return {};
    evaluate(outputs, {.wait = false});
    return outputs;
}

Images share_of_batch(detail::Batcher& batcher, const nn::Network& network, const Image& src) {
    // What comes before differs from photo to photo, and must not give each batch a plan of its own.
    evaluate({src}, {.wait = false});
    const nn::Target target(src);
    std::string kind;
    append_bytes(kind, reinterpret_cast<std::uintptr_t>(&network),
                 reinterpret_cast<std::uintptr_t>(&src.device().info()));
    auto [outputs, index] =
        batcher.join(kind, src, [&](const Images& all) { return run_batch(network, all); });
    for (Image& output : outputs)
        output = nn::to_image(nn::sliced(nn::from_image(output), 0, static_cast<std::int64_t>(index), 1));
    return outputs;
}

}  // namespace

/// Runs an ONNX model, and gives its outputs in order. src is the model's first input, and any others are
/// given by their names.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64 bool
/// @param model  The path of the file.
/// @param precision default=f32 values=f32,f16  f16 stores the weights and the layers' results of an f32 model in half the memory.
OP Images infer(const Image& src, std::string_view model, Precision precision) {
    const std::filesystem::path path(std::u8string(model.begin(), model.end()));
    const auto network = network_in(path, {precision, detail::pipeline_operators()});
    // This only makes nodes. It finds the mistakes, and the shapes of the outputs.
    Images alone = network->apply({src}, detail::further_inputs());
    detail::Batcher* const batcher = detail::Batcher::current();
    if (batcher == nullptr || !suits_batches(network->info(), src, alone)) return alone;
    Images share = share_of_batch(*batcher, *network, src);
    return share.empty() ? alone : share;
}

}  // namespace cloom::composite
