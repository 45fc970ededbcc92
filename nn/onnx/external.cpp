#include "onnx/external.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <fstream>

namespace cloom::nn {

std::vector<std::byte> read_external(const std::filesystem::path& model,
                                     std::map<std::string, std::string> entries, std::size_t bytes) {
    namespace fs = std::filesystem;
    const std::string& location = entries["location"];
    // Links are followed first, so that one cannot lead out either.
    const fs::path folder = fs::canonical(fs::absolute(model).parent_path()),
                   file = fs::weakly_canonical(folder / location);
    if (std::ranges::mismatch(folder, file).in1 != folder.end())
        fail("its weights are said to be in '{}', which lies outside the model's folder", location);
    if (!fs::is_regular_file(file))
        fail("its weights are in '{}', but there is no such file beside it", location);
    const auto number = [&](const char* key, double unstated) {
        return entries.contains(key) ? parse_number(entries[key]).value_or(-1) : unstated;
    };
    const double offset = number("offset", 0), needed = static_cast<double>(bytes);
    if (!(offset >= 0) || number("length", needed) != needed)
        fail("a tensor of {} bytes has a wrong offset or length in '{}'", bytes, location);
    if (offset + needed > static_cast<double>(fs::file_size(file)))
        fail("'{}' is cut short: it has {} bytes, but a tensor ends at byte {}", location,
             fs::file_size(file), offset + needed);
    std::vector<std::byte> samples(bytes);
    std::ifstream stream(file, std::ios::binary);
    if (!stream.seekg(static_cast<std::streamoff>(offset))
             .read(reinterpret_cast<char*>(samples.data()), static_cast<std::streamsize>(bytes)))
        fail("cannot read '{}'", file.string());
    return samples;
}

}  // namespace cloom::nn
