#include "runtime/quirks.hpp"

namespace cloom::runtime {

Quirks quirks_of(const DeviceInfo& info) {
    return {.fails_when_optimised = info.platform == "Oclgrind",
            .cuts_loops_short = info.name.starts_with("llvmpipe")};
}

}  // namespace cloom::runtime
