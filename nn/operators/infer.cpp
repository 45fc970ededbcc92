#include "base/fail.hpp"
#include "base/lru.hpp"
#include "detail/calls.hpp"
#include "nn_primitives.hpp"

#include <cloom/network.hpp>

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

}  // namespace

/// Runs an ONNX model, and gives its outputs in order. src is the model's first input, and any others are
/// given by their names.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64 bool
/// @param model  The path of the file.
/// @param precision default=f32 values=f32,f16  f16 stores the weights and the layers' results of an f32 model in half the memory.
OP Images infer(const Image& src, std::string_view model, Precision precision) {
    const std::filesystem::path path(std::u8string(model.begin(), model.end()));
    return network_in(path, {precision, detail::pipeline_operators()})
        ->apply({src}, detail::further_inputs());
}

}  // namespace cloom::composite
