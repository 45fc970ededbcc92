#pragma once

#include <cloom/image.hpp>

namespace cloom {

/// Frames on their way to a device and back. While one is computed, the next is uploaded and the last is
/// downloaded:
///
///     stream.push(pipeline(stream.upload(Type::u8, shape, capture)));
///     if (stream.size() > 2) stream.pop(show);
///
/// One thread may upload and push while another pops.
class CLOOM_API Stream {
public:
    /// Starts with no frame. Its images all lie on this device.
    explicit Stream(const Device& device = {});
    Stream(Stream&&) noexcept;
    Stream& operator=(Stream&&) noexcept;
    ~Stream();

    /// Lets `write` put a frame into memory that the device reaches at full speed. The view ends with the
    /// call.
    Image upload(Type type, const Shape& shape, const std::function<void(const View&)>& write);
    /// The same for a frame in ordinary memory, at the cost of a copy.
    Image upload(const ConstView& frame);

    /// Starts to compute the image and to bring it back.
    void push(const Image& result);
    /// How many results have been pushed and not popped.
    std::size_t size() const;
    /// Waits for the oldest result, and shows it to `look`. The view ends with the call.
    void pop(const std::function<void(const ConstView&)>& look);
    /// Copies it to ordinary memory of the same type and shape.
    void pop(const View& target);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace cloom
