#pragma once

#include "cloom/ops.hpp"

namespace cloom::detail {

/// The shares of red and blue in luma.
struct LumaWeights {
    double red, blue;
};

inline LumaWeights luma_weights(YuvMatrix matrix) {
    if (matrix == YuvMatrix::bt601) return {0.299, 0.114};
    return matrix == YuvMatrix::bt709 ? LumaWeights{0.2126, 0.0722} : LumaWeights{0.2627, 0.0593};
}

}  // namespace cloom::detail
