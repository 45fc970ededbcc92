// Finds the loops that a program has unrolled into the graph. Left to the budgets, a loop of N turns would be
// cut differently for each N, and each cut would be a new build. So it is cut into pieces of two lengths, a
// few turns and one turn, and every loop has both. Any N then runs the same kernels.
#include "plan/loops.hpp"

#include "base/lru.hpp"

#include <algorithm>
#include <map>

namespace cloom::plan {
namespace {

/// The turns in a long piece. A chain with no more turns is left whole. Longer pieces would save passes over
/// memory, but leave more single turns at the end. Points gain the most from fusion, and build fastest.
constexpr int turns_with_windows = 4;
constexpr int turns_of_points = 8;

struct Loop {
    int first = 0;
    /// The stages in one turn.
    int length = 1;
    int turns = 0;
    /// The turns in a long piece.
    int together = 1;

    int start_of(int turn) const { return first + turn * length; }
};

class LoopFinder {
public:
    explicit LoopFinder(const graph::Graph& graph) : graph_(graph) {
        std::map<std::string, int> known;
        for (int stage = 0; stage < graph.stage_count(); ++stage) {
            const Shape& domain = graph.call(stage).domain;
            std::string key;
            append_bytes(key, domain.width, domain.height, domain.batch);
            append_call(key, graph.call(stage));
            kinds_.push_back(known.try_emplace(key, static_cast<int>(known.size())).first->second);
        }
    }

    std::vector<Loop> run() const {
        std::vector<Loop> loops;
        for (int first = 0; first < graph_.stage_count();) {
            const Loop loop = loop_at(first);
            if (loop.turns > 0) loops.push_back(loop);
            first = std::max(loop.start_of(loop.turns), first + 1);
        }
        return loops;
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

    /// It has no turns if no loop starts at this stage.
    Loop loop_at(int first) const {
        for (int length = 1; first + length * turns_with_windows < graph_.stage_count(); ++length) {
            int turns = 1;
            while (is_next_turn(first + turns * length, length)) ++turns;
            if (turns <= turns_with_windows) continue;
            if (const int together = turns_in_a_piece(first, length); turns > together)
                return {first, length, turns, together};
        }
        return {};
    }

    const graph::Graph& graph_;
    /// For each stage, a number that it shares with the stages that compile to the same code.
    std::vector<int> kinds_;
};

}  // namespace

std::vector<int> cut_loops(const graph::Graph& graph) {
    std::vector<int> pieces(graph.stages.size());
    int piece = 0;
    for (const Loop& loop : LoopFinder(graph).run()) {
        const int in_long_pieces = (loop.turns - 1) / loop.together * loop.together;
        for (int turn = 0; turn < loop.turns; ++turn) {
            if (turn >= in_long_pieces || turn % loop.together == 0) ++piece;
            std::fill_n(pieces.begin() + loop.start_of(turn), loop.length, piece);
        }
    }
    return pieces;
}

int stages_to_run_early(const graph::Graph& graph) {
    const std::vector<Loop> loops = LoopFinder(graph).run();
    if (loops.empty()) return graph.stage_count();
    const Loop& last = loops.back();
    const int early_turns = last.turns - (last.together + 1);
    const bool may_go_on = last.start_of(last.turns + 1) > graph.stage_count();
    return may_go_on && early_turns > last.together ? last.start_of(early_turns) : graph.stage_count();
}

}  // namespace cloom::plan
