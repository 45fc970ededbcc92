#pragma once

#include "lower/stages.hpp"

#include <set>

namespace cloom::emit {

/// Computes stages at the pixel (`x`, `y`), for the schedules that go one pixel at a time. Each value becomes
/// an array of its channels.
class PixelWriter {
public:
    explicit PixelWriter(Writer& out);

    /// Loads the value, unless it is at hand. It is `scattered` if the next pixel to load may lie anywhere.
    void load(int value, bool scattered = false);
    /// Takes the value's pixel `i` from an array.
    void take(int value, std::string_view array);
    /// Loads the stage's inputs and declares its results.
    void prepare(int stage);
    /// Stores the stage's results, if the group must.
    void store(int stage);
    /// All three, with the call, for a stage that has no window or sampler.
    void compute(int stage);

    Site site;

private:
    Writer& out_;
    std::set<int> at_hand_;
};

}  // namespace cloom::emit
