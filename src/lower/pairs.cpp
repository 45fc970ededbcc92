#include "lower/pairs.hpp"

#include <algorithm>
#include <map>

namespace cloom::emit {
namespace {

/// Minima and maxima. Each is written once, and only if a result needs it.
class Network {
public:
    using Wires = std::vector<int>;

    explicit Network(Code& code) : code_(code) {}

    int input(const std::string& text) { return add({text, -1, -1}); }
    int least(int a, int b) { return add({"pair_min", std::min(a, b), std::max(a, b)}); }
    int greatest(int a, int b) { return add({"pair_max", std::min(a, b), std::max(a, b)}); }

    /// Batcher's odd-even merge.
    Wires merged(const Wires& a, const Wires& b) {
        if (a.empty() || b.empty()) return a.empty() ? b : a;
        if (a.size() == 1 && b.size() == 1) return {least(a[0], b[0]), greatest(a[0], b[0])};
        const Wires even = merged(every_other(a, 0), every_other(b, 0));
        const Wires odd = merged(every_other(a, 1), every_other(b, 1));
        Wires all{even[0]};
        for (std::size_t i = 0; all.size() < a.size() + b.size(); ++i) {
            if (i < odd.size() && i + 1 < even.size()) {
                all.insert(all.end(), {least(odd[i], even[i + 1]), greatest(odd[i], even[i + 1])});
            } else {
                all.push_back(i < odd.size() ? odd[i] : even[i + 1]);
            }
        }
        return all;
    }

    Wires sorted(const Wires& wires) {
        return wires.size() < 2 ? wires
                                : merged(sorted(every_other(wires, 0)), sorted(every_other(wires, 1)));
    }

    std::string written(int wire) {
        const auto& [text, a, b] = gates_[wire];
        if (a < 0) return text;
        if (written_.insert(wire).second) {
            const std::string first = written(a);
            const std::string second = written(b);
            code_.line("const uint t{} = {}({}, {});", wire, text, first, second);
        }
        return fmt::format("t{}", wire);
    }

private:
    using Gate = std::tuple<std::string, int, int>;

    static Wires every_other(const Wires& wires, std::size_t first) {
        Wires taken;
        for (std::size_t i = first; i < wires.size(); i += 2) taken.push_back(wires[i]);
        return taken;
    }

    int add(const Gate& gate) {
        const auto [found, is_new] = known_.try_emplace(gate, static_cast<int>(gates_.size()));
        if (is_new) gates_.push_back(gate);
        return found->second;
    }

    Code& code_;
    std::vector<Gate> gates_;
    std::map<Gate, int> known_;
    std::set<int> written_;
};

class PairedWindow {
public:
    PairedWindow(Writer& out, int stage, const PairedRow& row)
        : code_(out.code),
          row_(row),
          call_(out.graph.call(stage)),
          window_(call_.operands[call_.first_image()]),
          weights_(call_.known_weights()),
          network_(out.code) {}

    void run() {
        const opdef::Combination kind = call_.slot(call_.first_image()).combines;
        for (int i = 0; i < row_.count; ++i) {
            const std::string result = kind == opdef::Combination::sum ? sum(i)
                                       : kind == opdef::Combination::median
                                           ? network_.written(median(i))
                                           : network_.written(extreme(i, kind == opdef::Combination::min));
            code_.line("{} = {};", row_.result(i), result);
        }
    }

private:
    std::string tap(int i, int column, int line) const {
        return row_.input(i + (column - window_.before.x) * window_.channels, line - window_.before.y);
    }

    std::string sum(int i) const {
        const auto [columns, lines] = window_.span;
        if (lines == 1 && columns > 3 && i >= window_.channels && std::ranges::count(weights_, 1) == columns)
            return fmt::format("{} + {} - {}", row_.result(i - window_.channels), tap(i, columns - 1, 0),
                               tap(i, -1, 0));
        std::map<int, std::vector<std::string>> by_weight;
        for (int k = 0; k < columns * lines; ++k) {
            if (weights_[k] != 0)
                by_weight[static_cast<int>(weights_[k])].push_back(tap(i, k % columns, k / columns));
        }
        std::string text;
        for (const auto& [weight, taps] : by_weight)
            text += fmt::format("{}{} * ({})", text.empty() ? "" : " + ", weight, fmt::join(taps, " + "));
        return text;
    }

    int extreme(int i, bool is_least) {
        int best = -1;
        for (int k = 0; k < window_.span.x * window_.span.y; ++k) {
            if (weights_[k] == 0) continue;
            const int sample = network_.input(tap(i, k % window_.span.x, k / window_.span.x));
            best = best < 0   ? sample
                   : is_least ? network_.least(best, sample)
                              : network_.greatest(best, sample);
        }
        return best;
    }

    /// Two neighbours share all their columns but one. Those are merged, two by two so that the next two
    /// neighbours can share a merge as well, and the median is then picked from them and the last column.
    int median(int i) {
        const int side = window_.span.x;
        const auto column = [&](int x) {
            Network::Wires wires(side);
            for (int line = 0; line < side; ++line) wires[line] = network_.input(tap(i, x, line));
            return network_.sorted(wires);
        };
        const bool is_first = i / window_.channels % 2 == 0;
        Network::Wires shared;
        for (int x = is_first ? 1 : 0; x + 1 < side; x += 2) {
            const Network::Wires left = column(x);
            shared = network_.merged(shared, network_.merged(left, column(x + 1)));
        }
        const Network::Wires own = column(is_first ? 0 : side - 1);
        const int middle = side * side / 2;
        int best = shared[middle];
        for (int k = 1; k <= side; ++k)
            best = network_.least(best, network_.greatest(shared[middle - k], own[k - 1]));
        return best;
    }

    Code& code_;
    const PairedRow& row_;
    const graph::Call& call_;
    const graph::Operand& window_;
    std::vector<double> weights_;
    Network network_;
};

}  // namespace

void write_paired(Writer& out, int stage, const PairedRow& row) {
    PairedWindow(out, stage, row).run();
}

}  // namespace cloom::emit
