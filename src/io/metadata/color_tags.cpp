#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/metadata/metadata.hpp"

#include <map>

namespace cloom::detail::io {
namespace {

constexpr int unspecified = 2;

using Names = std::map<int, std::string>;

const Names& matrix_names() {
    static const Names names{{0, "gbr"},
                             {1, "bt709"},
                             {4, "fcc"},
                             {5, "bt470bg"},
                             {6, "smpte170m"},
                             {7, "smpte240m"},
                             {8, "ycgco"},
                             {9, "bt2020nc"},
                             {10, "bt2020c"},
                             {11, "smpte2085"},
                             {12, "chroma-derived-nc"},
                             {13, "chroma-derived-c"},
                             {14, "ictcp"}};
    return names;
}

const Names& primaries_names() {
    static const Names names{{1, "bt709"},     {4, "bt470m"},    {5, "bt470bg"}, {6, "smpte170m"},
                             {7, "smpte240m"}, {8, "film"},      {9, "bt2020"},  {10, "smpte428"},
                             {11, "smpte431"}, {12, "smpte432"}, {22, "ebu3213"}};
    return names;
}

const Names& transfer_names() {
    static const Names names{
        {1, "bt709"},         {4, "bt470m"},     {5, "bt470bg"},       {6, "smpte170m"},
        {7, "smpte240m"},     {8, "linear"},     {9, "log100"},        {10, "log316"},
        {11, "iec61966-2-4"}, {12, "bt1361e"},   {13, "iec61966-2-1"}, {14, "bt2020-10"},
        {15, "bt2020-12"},    {16, "smpte2084"}, {17, "smpte428"},     {18, "arib-std-b67"}};
    return names;
}

std::string name_in(const Names& names, int code) {
    return names.contains(code) ? names.at(code) : "";
}

int code_in(const Names& names, const std::string& name, std::string_view what) {
    if (name.empty()) return unspecified;
    std::vector<std::string> known;
    for (const auto& [code, each] : names) {
        if (each == name) return code;
        known.push_back(each);
    }
    refuse("'{}' is no tag for the {}{}", name, what, suggestion(name, known));
}

}  // namespace

ColorTags color_tags(int matrix, int primaries, int transfer) {
    return {.matrix = name_in(matrix_names(), matrix),
            .primaries = name_in(primaries_names(), primaries),
            .transfer = name_in(transfer_names(), transfer)};
}

ColorCodes::ColorCodes(const ColorTags& tags)
    : matrix(code_in(matrix_names(), tags.matrix, "matrix")),
      primaries(code_in(primaries_names(), tags.primaries, "primaries")),
      transfer(code_in(transfer_names(), tags.transfer, "transfer")) {}

}  // namespace cloom::detail::io
