#pragma once

#include "lower/access/memory.hpp"
#include "lower/operators/calls.hpp"

namespace cloom::lower {

/// Computes stages at one pixel, for the schedules that go one pixel at a time. Each value becomes an array
/// of its channels.
class Pixel {
public:
    Pixel(Writer& out, const Expr& x, const Expr& y);
    Pixel(const Pixel&) = delete;
    Pixel& operator=(const Pixel&) = delete;

    /// The value's samples, loaded unless they are at hand.
    Expr load(int value, Access access = Access::in_a_row);
    /// Says that the value's samples are at hand, where `samples` points.
    void take(int value, const Expr& samples);
    /// Loads the stage's point inputs and declares its results.
    void prepare(int stage, Access access = Access::in_a_row);
    /// Prepares the stage and calls it. A stage with a window or a sampler needs `site.reader`.
    void compute(int stage, Access access = Access::in_a_row);
    /// Stores the stage's results, if the group must.
    void store(int stage);

    Site site;

private:
    Writer& out_;
    std::map<int, Expr> at_hand_;
};

/// The same for point stages on a few neighbours in a row, which move in whole words.
class PixelRun {
public:
    /// `x` is a multiple of `width`, or else the run lies inside the row and only loads aligned images.
    enum class Start { aligned, anywhere };

    PixelRun(Writer& out, const Expr& x, const Expr& y, int width, Start start = Start::aligned)
        : out_(out), x_(x), y_(y), width_(width), start_(start) {}

    void take(int value, const Expr& samples) { at_hand_[value] = samples; }
    /// The value's samples, loaded unless they are at hand.
    Expr load(int value);
    void compute(int stage);
    /// Fills `words` with the value, as it would lie in memory.
    void pack(int value, const Expr& words);
    /// Stores all at hand that the group must.
    void store();

private:
    Expr declare(int value);

    Writer& out_;
    Expr x_, y_;
    int width_;
    Start start_;
    std::map<int, Expr> at_hand_;
    /// For the values that came from memory in words.
    std::map<int, Expr> words_;
};

}  // namespace cloom::lower
