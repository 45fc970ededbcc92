#pragma once

#include <cloom/device.hpp>
#include <cloom/types.hpp>

#include <functional>
#include <memory>
#include <vector>

namespace cloom {

namespace exec {
struct Node;
struct Handles;
}  // namespace exec

/// An immutable image or array on a device. It is a lazy handle: operators only record their work, which
/// runs, fused, when the result is read or evaluated. Copies are cheap and any thread may use them.
/// A list, such as of points, is an array with a row for each entry, and may have none.
class CLOOM_API Image {
public:
    /// Copies host memory to the device.
    explicit Image(const ConstView& view, const Device& device = {});

    /// Copies numbers to the device, as an array of one axis.
    template <class T>
    explicit Image(const std::vector<T>& samples, const Device& device = {})
        : Image(ConstView{samples.data(), type_of<T>(),
                          Shape{static_cast<std::int64_t>(samples.size()), 1, 1, 1, Shape::column_axis}},
                device) {}

    /// Lets `write` put the samples straight into the library's memory. The view ends with the call.
    static Image fill(Type type, const Shape& shape, const std::function<void(const View&)>& write,
                      const Device& device = {});

    /// Uses host memory in place. It must not change while the image holds `owner`. The driver of a device
    /// with memory of its own still transfers it.
    static Image share(const ConstView& view, const std::shared_ptr<const void>& owner,
                       const Device& device = {});

    /// The type of its samples.
    Type type() const;
    /// Its width, height, channels and batch. A list that an operator finds, such as of corners, must be
    /// computed to tell its length.
    const Shape& shape() const;
    /// The device that it lies on, or will once it is computed.
    Device device() const;

    /// Computes the image if need be, and copies it to host memory of the same type and shape.
    void read(const View& target) const;

    /// Computes the image if need be, and shows its samples to `look`, with no copy where the device shares
    /// the host's memory. The view ends with the call.
    void view(const std::function<void(const ConstView&)>& look) const;

    /// The image on another device. It is computed and copied now.
    Image to(const Device& other) const;

    /// Reads all samples, row after row. `T` must be the image's type.
    template <class T>
    std::vector<T> to_vector() const {
        std::vector<T> samples(static_cast<std::size_t>(shape().samples()));
        read({samples.data(), type_of<T>(), shape()});
        return samples;
    }

private:
    friend struct exec::Handles;
    Image(std::shared_ptr<exec::Node> node, int result) : node_(std::move(node)), result_(result) {}

    std::shared_ptr<exec::Node> node_;
    int result_ = 0;
};

/// How images are computed.
struct EvaluateOptions {
    /// False runs each step as a kernel of its own. The results are the same.
    bool fuse = true;
    /// False returns as soon as the work is queued. Reading an image always waits for it, and so does work
    /// with lists or with a step on the host.
    bool wait = true;
    /// Runs slowly, step by step, and throws if an operator reads past its radius or outside a table or an
    /// array.
    bool check = false;
};

/// Computes images of one device together, so that they share kernels and the steps they have in common.
CLOOM_API void evaluate(const std::vector<Image>& images, const EvaluateOptions& options = {});

}  // namespace cloom
