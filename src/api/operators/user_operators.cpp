#include "api/operators/user_operators.hpp"

#include "base/files.hpp"
#include "base/lru.hpp"
#include "record/node.hpp"

namespace cloom {

Operator exec::operator_from(std::string_view file, std::string_view source, Written written) {
    // Plans are keyed by the definition, so the same text must give the same one.
    static auto* const known = new Lru<std::shared_ptr<const opdef::Definition>>(64);
    static std::mutex mutex;
    std::string key;
    append_items(key, file);
    append_items(key, source.substr(0, opdef::longest_source + 1));
    const std::scoped_lock lock(mutex);
    return Handles::to_operator(known->get(key, [&] {
        return std::make_shared<const opdef::Definition>(opdef::parse_definition(file, source, written));
    }));
}

Operator Operator::from_file(const std::filesystem::path& path) {
    return exec::operator_from(path.string(), read_file(path, opdef::longest_source));
}

Operator Operator::from_source(std::string_view source) {
    return exec::operator_from(unnamed_source, source);
}

Image Operator::only_result(std::vector<Image> results) const {
    if (results.size() != 1)
        refuse("{} has {} results; call apply to get them all", definition_->name, results.size());
    return std::move(results.front());
}

}  // namespace cloom
