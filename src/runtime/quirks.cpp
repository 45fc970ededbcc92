#include "runtime/quirks.hpp"

namespace cloom::runtime {

Quirks quirks_of(const DeviceInfo& info) {
    return {.fails_when_optimised = info.platform == "Oclgrind"};
}

}  // namespace cloom::runtime
