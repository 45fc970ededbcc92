#include "api/operators/surroundings.hpp"

#include "base/lru.hpp"
#include "record/node.hpp"

namespace cloom::detail {

const std::map<std::string, Image>& further_inputs() {
    return *exec::FurtherInputs::get();
}

std::vector<Operator> pipeline_operators() {
    const std::vector<Operator>* own = exec::PipelineOperators::get();
    return own != nullptr ? *own : std::vector<Operator>();
}

const std::vector<Image>& several_images() {
    return *exec::SeveralImages::get();
}

std::string name_of_image(std::size_t index) {
    const std::vector<std::string>* names = exec::ImageNames::get();
    return names != nullptr && index < names->size() ? "'" + (*names)[index] + "'"
                                                     : "picture " + std::to_string(index);
}

std::string file_stamp(const std::filesystem::path& path) {
    // A file that cannot be read gets its message from its reader.
    std::error_code ignored;
    std::string stamp;
    append_items(stamp, std::filesystem::absolute(path, ignored).native());
    append_bytes(stamp, std::filesystem::last_write_time(path, ignored),
                 std::filesystem::file_size(path, ignored));
    return stamp;
}

std::uint64_t identity_of(const Operator& op) {
    return exec::Handles::definition(op).id;
}

}  // namespace cloom::detail
