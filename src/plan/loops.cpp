// Finds the loops that a program has unrolled into the graph. Left to the budgets, a loop of N turns would be
// cut differently for each N, and each cut would be a new build. So it is cut into pieces of two lengths, a
// few turns and one turn, and every loop has both. Any N then runs the same kernels.
#include "base/lru.hpp"
#include "plan/passes.hpp"

#include <algorithm>

namespace cloom::plan {
namespace {

/// The turns in a long piece. A chain with no more turns is left whole. Longer pieces would save passes over
/// memory, but leave more single turns at the end. Points gain the most from fusion, and build fastest.
constexpr int turns_with_windows = 4;
constexpr int turns_of_points = 8;

class LoopFinder {
public:
    explicit LoopFinder(const Graph& graph) : graph_(graph), pieces_(graph.stages.size()) {
        std::map<std::string, int> known;
        for (int stage = 0; stage < graph.stage_count(); ++stage) {
            const Shape& domain = graph.call(stage).domain;
            std::string key;
            append_bytes(key, domain.width, domain.height, domain.batch);
            append_call(key, graph.call(stage));
            kinds_.push_back(known.try_emplace(key, static_cast<int>(known.size())).first->second);
        }
    }

    std::vector<int> run() {
        for (int first = 0; first < graph_.stage_count();) first += std::max(cut_loop_at(first), 1);
        return std::move(pieces_);
    }

private:
    /// Whether the `length` stages from `first` on do what those before them did, to a result of theirs.
    bool is_next_turn(int first, int length) const {
        if (first + length > graph_.stage_count()) return false;
        const auto turn = kinds_.begin() + first;
        if (!std::equal(turn, turn + length, turn - length)) return false;
        bool follows = false;
        for (int stage = first; stage < first + length; ++stage) {
            graph_.for_inputs(stage, [&](int, int value) {
                const int producer = graph_.values[value].stage;
                follows = follows || (producer >= first - length && producer < first);
            });
        }
        return follows;
    }

    int turns_in_a_piece(int first, int length) const {
        for (int stage = first; stage < first + length; ++stage) {
            if (graph_.call(stage).op->has(opdef::Role::window)) return turns_with_windows;
        }
        return turns_of_points;
    }

    /// Numbers the pieces of the loop that starts at this stage, and returns its stages; 0 if none starts.
    int cut_loop_at(int first) {
        for (int length = 1; first + length * turns_with_windows < graph_.stage_count(); ++length) {
            int turns = 1;
            while (is_next_turn(first + turns * length, length)) ++turns;
            if (turns <= turns_with_windows) continue;
            const int together = turns_in_a_piece(first, length);
            if (turns <= together) continue;
            const int in_long_pieces = (turns - 1) / together * together;
            for (int turn = 0; turn < turns; ++turn) {
                if (turn >= in_long_pieces || turn % together == 0) ++last_piece_;
                std::fill_n(pieces_.begin() + first + turn * length, length, last_piece_);
            }
            return turns * length;
        }
        return 0;
    }

    const Graph& graph_;
    /// For each stage, a number that it shares with the stages that compile to the same code.
    std::vector<int> kinds_;
    std::vector<int> pieces_;
    int last_piece_ = 0;
};

}  // namespace

std::vector<int> cut_loops(const Graph& graph) {
    return LoopFinder(graph).run();
}

}  // namespace cloom::plan
