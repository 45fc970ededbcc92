#include "lower/pairs/pairs.hpp"

#include <algorithm>
#include <map>

namespace cloom::lower {
namespace {

/// Minima and maxima. Each is computed once, and only if a result needs it.
class Network {
public:
    using Wires = std::vector<int>;

    Network(ir::Builder& code, const PairedRow& row) : code_(code), row_(row) {}

    int input(int right, int down) { return add({Element::input, right, down}); }
    int least(int a, int b) { return add({Element::least, std::min(a, b), std::max(a, b)}); }
    int greatest(int a, int b) { return add({Element::greatest, std::min(a, b), std::max(a, b)}); }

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

    Expr computed(int wire) {
        const auto [element, a, b] = gates_[wire];
        if (element == Element::input) return row_.input(a, b);
        if (!computed_.contains(wire)) {
            const Exprs operands{computed(a), computed(b)};
            computed_[wire] =
                code_.let(fmt::format("t{}", wire),
                          ir::call(Type::u32, element == Element::least ? "pair_min" : "pair_max", operands));
        }
        return computed_.at(wire);
    }

private:
    enum class Element { input, least, greatest };
    /// An input has its place, and the others have their two wires.
    using Gate = std::tuple<Element, int, int>;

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

    ir::Builder& code_;
    const PairedRow& row_;
    std::vector<Gate> gates_;
    std::map<Gate, int> known_;
    std::map<int, Expr> computed_;
};

class PairedWindow {
public:
    PairedWindow(Writer& out, int stage, const PairedRow& row)
        : code_(out.code),
          row_(row),
          call_(out.graph.call(stage)),
          window_(call_.operands[call_.first_image()]),
          weights_(call_.known_weights()),
          network_(out.code, row) {}

    void run() {
        const opdef::Combination kind = call_.slot(call_.first_image()).combines;
        for (int i = 0; i < row_.count; ++i) {
            code_.store(row_.results[i],
                        kind == opdef::Combination::sum ? sum(i)
                        : kind == opdef::Combination::median
                            ? network_.computed(median(i))
                            : network_.computed(extreme(i, kind == opdef::Combination::min)));
        }
    }

private:
    int right_of(int i, int column) const { return i + (column - window_.before.x) * window_.channels; }
    Expr tap(int i, int column, int line) const {
        return row_.input(right_of(i, column), line - window_.before.y);
    }
    int wire(int i, int column, int line) {
        return network_.input(right_of(i, column), line - window_.before.y);
    }

    Expr sum(int i) const {
        const auto [columns, lines] = window_.span;
        if (lines == 1 && columns > 3 && i >= window_.channels && std::ranges::count(weights_, 1) == columns)
            return row_.results[i - window_.channels] + tap(i, columns - 1, 0) - tap(i, -1, 0);
        std::map<int, Expr> by_weight;
        for (int k = 0; k < columns * lines; ++k) {
            if (weights_[k] == 0) continue;
            Expr& taps = by_weight.try_emplace(static_cast<int>(weights_[k]), 0).first->second;
            taps = taps + tap(i, k % columns, k / columns);
        }
        Expr total = 0;
        for (const auto& [weight, taps] : by_weight) total = total + weight * taps;
        return total;
    }

    int extreme(int i, bool is_least) {
        int best = -1;
        for (int k = 0; k < window_.span.x * window_.span.y; ++k) {
            if (weights_[k] == 0) continue;
            const int sample = wire(i, k % window_.span.x, k / window_.span.x);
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
            for (int line = 0; line < side; ++line) wires[line] = wire(i, x, line);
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

    ir::Builder& code_;
    const PairedRow& row_;
    const graph::Call& call_;
    const graph::Operand& window_;
    std::vector<double> weights_;
    Network network_;
};

}  // namespace

void compute_paired(Writer& out, int stage, const PairedRow& row) {
    PairedWindow(out, stage, row).run();
}

}  // namespace cloom::lower
