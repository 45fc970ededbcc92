#include "lower/access/memory.hpp"
#include "lower/reduction/walk.hpp"

#include <algorithm>

namespace cloom::lower::reduce {
namespace {

/// Counts in local memory, which each work-group must clear and add to the result. A CPU has few work-groups,
/// and slow atomic additions.
constexpr std::uint64_t most_local_counts = 4096, most_serial_counts = 65536;
/// Four copies of more counts than this would crowd a CPU's caches.
constexpr int most_copied_counts = 4096;

/// Counts go to local memory if they fit, and from there to the result, which starts as zeros unless the
/// launch ends in one.
class Count {
public:
    explicit Count(Writer& out)
        : out_(out),
          code_(out.code),
          value_(out.graph.value_at(out.group.anchor, out.graph.call(out.group.anchor).op->results.front())),
          channels_(out.channels_of(value_)),
          bins_(out.declare(Type::i32, "bins", {Binding::Kind::width, value_})) {}

    void run() {
        out_.use_library("reduce.cl");
        if (may_end_in_one(out_.group, out_.limits)) {
            folded_ = out_.declare(Type::i32, "folded", {Binding::Kind::folded});
            zeros_ = out_.declare(ir::global_pointer(Type::u32), "zeros", {Binding::Kind::zeros});
        }
        out_.kernel("count", [&] { count(); });
    }

private:
    void count() {
        const int capacity = local_counts(out_.group, out_.limits);
        const bool serial = out_.group.serial;
        counts_ = code_.array(in_space(ir::Space::local, Type::u32), "counts", capacity + 2);
        result_ = code_.let("result", statistic_pointer(out_, value_, Type::u32));
        const Expr all_fit = code_.let("all_fit", bins_ <= capacity / channels_);
        kept_ = code_.let("kept", select(all_fit, bins_ * channels_, serial ? 0 : capacity));
        // Neighbours often fall into one bin, and on a CPU each count would wait for the last. So they take
        // turns among several copies of the counts.
        const Expr copies =
            serial ? code_.let("copies", select(kept_ <= std::min(capacity / 4, most_copied_counts), 4, 1))
                   : 1;
        const Expr own = work_item_query("get_local_id"), sharers = work_item_query("get_local_size");
        code_.loop("i", {own, kept_ * copies, sharers}, [&](const Expr& i) { code_.store(counts_[i], 0); });
        if (!serial)
            code_.when(equal(own, 0), [&] { code_.store(counts_[capacity], select(all_fit, 1, 0)); });
        code_.barrier();
        code_.when(out_.item < out_.items, [&] {
            if (serial) return count_in_chunks(copies, capacity);
            code_.when(all_fit, [&] { count_at_once(capacity + 1); }, [&] { count_in_a_page(capacity); });
        });
        code_.barrier();
        code_.loop("i", {own, kept_, sharers}, [&](const Expr& i) {
            if (serial)
                code_.loop("copy", {1, copies}, [&](const Expr& copy) {
                    code_.store(counts_[i], counts_[i] + counts_[i + copy * kept_]);
                });
            code_.when(counts_[i] > 0, [&] {
                code_.when(
                    zeros_.empty() ? ir::truth(false) : folded_ > 0,
                    [&] { code_.evaluate(ir::call({}, "add_count", {gathered(), i, counts_[i]})); },
                    [&] { add_to_result(serial ? i : i + (counts_[capacity] - 1) * capacity, counts_[i]); });
            });
        });
        if (!zeros_.empty())
            in_the_last_group(out_, folded_, gathered() + folded_, [&] { move_to_result(); });
    }

    /// Where the work-groups add up an image's counts, if the launch ends in one. A word for their arrivals
    /// follows.
    Expr gathered() const { return zeros_ + out_.image * (folded_ + 1); }

    void move_to_result() {
        const auto words = static_cast<int>(size_of(out_.type_of(value_))) / 4;
        share_among_items(out_, folded_, [&](const Expr& i) {
            for (int word = 0; word < words; ++word)
                code_.store(result_[i * words + word], word == 0 ? gathered()[i] : 0);
            code_.store(gathered()[i], 0);
        });
    }

    void add_to_result(const Expr& bin, const Expr& count) {
        const char* function = size_of(out_.type_of(value_)) == 8 ? "add_long_count" : "add_count";
        code_.evaluate(ir::call({}, function, {result_, bin, count}));
    }

    /// What lies in no bin goes to a spare count, which takes no branch.
    void count_at_once(int spare) {
        const auto count_pixel = [&](const Site& site, const Expr&) {
            for (int c = 0; c < channels_; ++c) {
                const Expr sample = site.sample(value_, c);
                const Expr place =
                    select((sample >= 0) & (sample < bins_), cast(Type::i32, sample) * channels_ + c, spare);
                code_.evaluate(ir::call(Type::u32, "atomic_inc", {counts_ + place}));
            }
        };
        walk(out_, {.position = count_pixel, .in_stretches = true});
    }

    /// Of more counts than fit, a work-group keeps the page that it meets first, since neighbouring pixels
    /// mostly fall near each other. The spare count holds one more than that page's number.
    void count_in_a_page(int capacity) {
        const Expr page_start = code_.var(Type::i32, "page_start", -1);
        const auto count_sample = [&](const Expr& bin) {
            code_.when(page_start < 0, [&] {
                code_.store(
                    page_start,
                    ir::call(Type::i32, "claim_page", {counts_ + capacity, bin / capacity}) * capacity);
            });
            code_.when(
                cast(Type::u32, bin - page_start) < capacity,
                [&] { code_.evaluate(ir::call(Type::u32, "atomic_inc", {counts_ + (bin - page_start)})); },
                [&] { add_to_result(bin, 1); });
        };
        walk(out_, {.position =
                        [&](const Site& site, const Expr&) {
                            for (int c = 0; c < channels_; ++c) {
                                const Expr sample = site.sample(value_, c);
                                code_.when(sample >= 0 && sample < bins_, [&] {
                                    count_sample(code_.let(Type::i32, "bin", sample * channels_ + c));
                                });
                            }
                        },
                    .in_stretches = true,
                    .is_rare = true});
    }

    /// What lies in no bin goes to a spare count.
    void count_in_chunks(const Expr& copies, int spare) {
        const Expr places = code_.array(Type::i32, "places", chunk_length * channels_);
        const Expr nowhere = code_.let("nowhere", select(kept_ > 0, spare, -1));
        const auto note = [&](const Site& site, const Expr& i) {
            for (int c = 0; c < channels_; ++c) {
                const Expr sample = site.sample(value_, c);
                code_.store(
                    places[i * channels_ + c],
                    select((sample >= 0) & (sample < bins_),
                           cast(Type::i32, sample) * channels_ + c + (i & (copies - 1)) * kept_, nowhere));
            }
        };
        const auto take = [&](const Expr& count) {
            const auto for_places = [&](const ir::Builder::LoopBody& body) {
                code_.loop("i", {0, count * channels_, 1, {ir::Hint::Kind::unroll, 8}},
                           [&](const Expr& i) { body(places[i]); });
            };
            code_.when(
                kept_ > 0,
                [&] {
                    for_places([&](const Expr& place) { code_.store(counts_[place], counts_[place] + 1); });
                },
                [&] {
                    for_places(
                        [&](const Expr& place) { code_.when(place >= 0, [&] { add_to_result(place, 1); }); });
                });
        };
        walk(out_, {.position = note, .chunk_end = take});
    }

    Writer& out_;
    ir::Builder& code_;
    int value_, channels_;
    Expr bins_, counts_, result_, kept_, folded_, zeros_;
};

}  // namespace

int local_counts(const plan::Group& group, const DeviceLimits& limits) {
    // Half of the local memory at most, so that two work-groups can share a compute unit.
    return static_cast<int>(
        std::min(limits.local_memory_bytes / 8, group.serial ? most_serial_counts : most_local_counts));
}

void lower_counts(Writer& out) {
    Count(out).run();
}

}  // namespace cloom::lower::reduce
