#include "base/fail.hpp"
#include "primitives.hpp"

#include <array>
#include <cmath>

namespace cloom::composite {

/// Takes channels in any order, and any of them again.
/// @opencv mixChannels
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @param order  For each channel of the result, the input's channel, from 0. -1 gives zeros.
OP Image reorder_channels(const Image& src, const List& order) {
    std::array<int, 4> from{};
    const int channels = src.shape().channels;
    if (order.numbers.size() > from.size())
        refuse_argument("order", "order may list 4 channels, but lists {}", order.numbers.size());
    for (std::size_t i = 0; i < order.numbers.size(); ++i) {
        const double channel = order.numbers[i];
        if (channel < -1 || channel >= channels || channel != std::floor(channel))
            refuse_argument("order", "order lists {}, but the channels are 0 to {}", channel, channels - 1);
        from.at(i) = static_cast<int>(channel);
    }
    return primitive::shuffle(src, from[0], from[1], from[2], from[3],
                              static_cast<int>(order.numbers.size()));
}

}  // namespace cloom::composite
