#include "parts/lists.hpp"

#include <algorithm>

namespace cloom::composite {
namespace {

/// For each query, k pairs of a row of `train` and a distance.
std::vector<float> nearest_rows(const Image& query, const Image& train, bool hamming, int k) {
    const int columns = columns_of("query", query, 1), lanes = columns % 4 == 0 ? 4 : 1;
    const Kernels kernels(
        query.device(), "matching.cl",
        fmt::format("-DHAMMING={:d} -DK={} -DLANES={} -DCHUNKS={} -DChunk={}", hamming, k, lanes,
                    columns / lanes,
                    hamming ? (lanes == 4 ? "uint" : "uchar") : (lanes == 4 ? "float4" : "float")));
    const Size counts{static_cast<int>(query.shape().height), static_cast<int>(train.shape().height)};
    // Enough slices to fill a large GPU, and few enough to join quickly.
    const int slice = std::max(16, divide_up(counts.height, std::clamp((1 << 17) / counts.width, 1, 64)));
    const Size items{counts.width, divide_up(counts.height, slice)},
        found_size{items.width, items.height * k};
    const Image found = kernels.blank(Type::i32, found_size, 2),
                nearest = kernels.blank(Type::f32, {counts.width * k, 1}, 2);
    kernels.run("search_slices", {items, 1.0 * slice * columns / lanes}, query, counts, train, slice, found);
    kernels.run("join_slices", {{counts.width, 1}}, found, found_size, nearest);
    std::vector<float> pairs = nearest.to_vector<float>();
    if (std::ranges::count(pairs, -1.0F) != 0)
        refuse("the descriptors hold NaN, or numbers too large for a distance");
    return pairs;
}

}  // namespace

/// Compares each descriptor with all others. A match is a row of query, a row of train and their distance, in
/// f32, by query and then nearest first.
/// @opencv BFMatcher
/// @types T = u8 f32
/// @input train  The descriptors to search among.
/// @param norm default=auto values=hamming,l2  Hamming's for u8, and L2 for f32, unless you say.
/// @param k default=1 range=1..32  Matches for each query, as far as train has so many rows.
/// @param ratio default=auto range=0..1  Keeps a match only if it is nearer than this share of the second nearest.
/// @param cross_check default=false  Keeps a match only if the query is that row's nearest too.
OP Image match_descriptors(const Image& query, const Image& train, std::optional<DescriptorNorm> norm, int k,
                           std::optional<double> ratio, bool cross_check) {
    const int columns = columns_of("query", query, 1);
    if (columns_of("train", train, 1) != columns)
        refuse_argument("train", "train must have rows of {} numbers, as query has, but has {}", columns,
                        columns_of("train", train, 1));
    const bool hamming = norm ? *norm == DescriptorNorm::hamming : query.type() == Type::u8;
    if (hamming && query.type() != Type::u8)
        refuse_argument("norm", "Hamming's distance is for descriptors of u8");
    if (k > 1 && (ratio || cross_check)) refuse_argument("k", "with ratio or cross_check, k must be 1");
    if (query.shape().height == 0 || train.shape().height == 0)
        return list_from<float>({}, 3, query.device());

    const Image ours = hamming ? query : in_f32(query), theirs = hamming ? train : in_f32(train);
    const auto searched =
        static_cast<std::size_t>(std::min<std::int64_t>(ratio ? 2 : k, train.shape().height));
    const std::vector<float> there = nearest_rows(ours, theirs, hamming, static_cast<int>(searched));
    const std::vector<float> back =
        cross_check ? nearest_rows(theirs, ours, hamming, 1) : std::vector<float>();
    std::vector<float> matches;
    for (std::size_t row = 0; 2 * searched * row < there.size(); ++row) {
        const float* pairs = &there[2 * searched * row];
        if (ratio && searched == 2 && !(pairs[1] < *ratio * pairs[3])) continue;
        if (cross_check && back[2 * static_cast<std::size_t>(pairs[0])] != static_cast<float>(row)) continue;
        for (std::size_t i = 0; i < std::min<std::size_t>(k, searched); ++i)
            matches.insert(matches.end(), {static_cast<float>(row), pairs[2 * i], pairs[2 * i + 1]});
    }
    return list_from(matches, 3, query.device());
}

}  // namespace cloom::composite
