#include "api/operators/surroundings.hpp"

#include "record/node.hpp"

namespace cloom::detail {

const std::map<std::string, Image>& further_inputs() {
    return *exec::FurtherInputs::get();
}

std::vector<Operator> pipeline_operators() {
    const std::vector<Operator>* own = exec::PipelineOperators::get();
    return own != nullptr ? *own : std::vector<Operator>();
}

std::uint64_t identity_of(const Operator& op) {
    return exec::Handles::definition(op).id;
}

}  // namespace cloom::detail
