#include "internal/pictures.hpp"

#include <algorithm>

namespace cloom::composite {
namespace {

/// The queries of a work-item. A CPU compares floats in vectors, if its first cache holds them all.
int queries_at_once(const Image& query, bool hamming) {
    constexpr int most_columns = 512;
    const int columns = columns_of(query);
    return limits_for(query).is_cpu && !hamming && columns % 4 == 0 && columns <= most_columns ? 16 : 1;
}

/// Enough slices of train to fill the device with so many pairs of a query and a slice, and few enough to
/// join quickly.
int slices_for(const Image& query, std::int64_t pairs) {
    constexpr std::int64_t most = 64;
    const graph::Format& format = format_of(query);
    // A list that is yet to be counted holds a few thousand features, as a rule.
    const std::int64_t rows = format.is_counted ? 4096 : std::max<std::int64_t>(format.shape.height, 1);
    return static_cast<int>(std::clamp<std::int64_t>(pairs / rows, 1, most));
}

/// The kernels that search and then choose.
class Matcher {
public:
    /// `kept` is how many of the nearest rows each search keeps.
    Matcher(const Image& query, const Image& train, bool hamming, int kept)
        : query_(query),
          train_(train),
          kept_(kept),
          columns_(columns_of(query)),
          queries_(queries_at_once(query, hamming)),
          node_(query, {core_source("scan.cl"), kernel_source("matching.cl")}, defines(hamming)),
          unmatched_(node_.refusal("the descriptors hold NaN, or numbers too large for a distance")) {
        node_.set_batch(std::max(format_of(query).shape.batch, format_of(train).shape.batch));
    }

    Image matches(int k, std::optional<double> ratio, bool cross_check) {
        const Array there = nearest(query_, train_, kept_),
                    back = cross_check ? nearest(train_, query_, 1) : there;
        const Array list = node_.list(Type::f32, 3, node_.input(query_).rows(k));
        const double whole = ratio.value_or(-1), high = static_cast<float>(whole),
                     middle = static_cast<float>(whole - high);
        launch_scan(node_, is_on_a_cpu(query_), "list_matches", query_, there, back, k, high, middle,
                    whole - high - middle, cross_check ? 1 : 0, list);
        return node_.finish(list);
    }

private:
    int lanes() const { return columns_ % 4 == 0 ? 4 : 1; }

    std::string defines(bool hamming) const {
        return fmt::format("HAMMING={:d} K={} QUERIES={} LANES={} CHUNKS={} Chunk={} DOUBLES={:d}", hamming,
                           kept_, queries_, lanes(), columns_ / lanes(),
                           hamming ? (lanes() == 4 ? "uint" : "uchar") : (lanes() == 4 ? "float4" : "float"),
                           query_.device().info().has_extension("cl_khr_fp64"));
    }

    Array nearest(const Image& ours, const Image& theirs, int wanted) {
        const int slices = slices_for(ours, queries_ > 1 ? 1 << 13 : 1 << 17);
        const Length rows = node_.input(ours).rows();
        const Array found = node_.scratch(Type::i32, 2 * slices * kept_, rows),
                    pairs = node_.scratch(Type::f32, 2 * kept_, rows);
        const Length taps = node_.input(theirs).rows(1.0 * columns_ / lanes() / slices);
        if (queries_ > 1) {
            node_.launch("search_in_lanes",
                         work_groups(node_.input(ours).rows(1.0 / queries_), slices, 1, taps), ours, theirs,
                         slices, found);
        } else {
            node_.launch("search_slices", {rows, slices, taps}, ours, theirs, slices, found);
        }
        node_.launch("join_slices", {rows, 1}, ours, theirs, slices, wanted, found, pairs, unmatched_);
        return pairs;
    }

    const Image& query_;
    const Image& train_;
    int kept_, columns_, queries_;
    WholeKernel node_;
    Array unmatched_;
};

/// Whether computed descriptors could give a distance that is not finite.
bool may_overflow(const Image& query, const Image& train) {
    if (query.type() != Type::f32 || !is_computed(query) || !is_computed(train)) return false;
    const auto rows = static_cast<int>(std::max(query.shape().height, train.shape().height));
    WholeKernel node(query, {kernel_source("extremes.cl")});
    const Array flag = node.zeros(Type::i32, 1);
    const int columns = std::min(columns_of(query), columns_of(train));
    node.launch("find_extremes", {columns, rows}, query, train, columns, flag);
    return node.finish(flag).to_vector<int>().front() != 0;
}

}  // namespace

/// Compares each descriptor with all others. A match is a row of query, a row of train and their distance, in
/// f32, by query and then nearest first.
/// @opencv BFMatcher
/// @columns return query train distance
/// @types T = u8 f32
/// @input train  The descriptors to search among.
/// @param norm default=auto values=hamming,l2  Hamming's for u8, and L2 for f32, unless you say.
/// @param k default=1 range=1..32  Matches for each query, as far as train has so many rows.
/// @param ratio default=auto range=0..1  Keeps a match only if it is nearer than this share of the second nearest.
/// @param cross_check default=false  Keeps a match only if the query is that row's nearest too.
OP Image match_descriptors(const Image& query, const Image& train, std::optional<DescriptorNorm> norm, int k,
                           std::optional<double> ratio, bool cross_check) {
    // The lists of a batch go with each other, image by image, or all with one plain list.
    const std::int64_t batch =
        std::max({format_of(query).joined_images, format_of(train).joined_images, std::int64_t{1}});
    const auto per_image = [&](const char* name, const Image& list) {
        return list_per_image(name, list, 1, format_of(list).joined_images > 0 ? batch : 1);
    };
    const Image ours = per_image("query", query), theirs = per_image("train", train);
    if (columns_of(theirs) != columns_of(ours))
        refuse_argument("train", "train must have rows of {} numbers, as query has, but has {}",
                        columns_of(ours), columns_of(theirs));
    const bool hamming = norm ? *norm == DescriptorNorm::hamming : query.type() == Type::u8;
    if (hamming && query.type() != Type::u8)
        refuse_argument("norm", "Hamming's distance is for descriptors of u8");
    if (k > 1 && (ratio || cross_check)) refuse_argument("k", "with ratio or cross_check, k must be 1");
    Image matches = joined(
        Matcher(hamming ? ours : in_f32(ours), hamming ? theirs : in_f32(theirs), hamming, ratio ? 2 : k)
            .matches(k, ratio, cross_check));
    // Descriptors that are at hand are refused at the call.
    if (may_overflow(query, train)) evaluate({matches});
    return matches;
}

}  // namespace cloom::composite
