#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

// The method of timing.py, for C++.

namespace cloom::bench {

struct Comparison {
    double ours_us, theirs_us, ratio;
};

inline double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

template <class Work>
double microseconds(const Work& work) {
    work();
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

template <class Ours, class Theirs>
Comparison compare(const Ours& ours, const Theirs& theirs, int pairs = 31) {
    std::vector<double> mine, other, ratios;
    for (int i = 0; i < pairs; ++i) {
        mine.push_back(microseconds(ours));
        other.push_back(microseconds(theirs));
        ratios.push_back(other.back() / mine.back());
    }
    return {median(mine), median(other), median(ratios)};
}

}  // namespace cloom::bench
