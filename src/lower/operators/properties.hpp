#pragma once

#include "lower/operators/calls.hpp"

namespace cloom::lower {

/// The arithmetic of a window whose header says `is=sum`, `is=min` or `is=max`.
class Combiner {
public:
    explicit Combiner(const graph::Call& call);

    /// A sum is taken in the result's type, and an extreme among the samples.
    Type type() const { return type_; }
    Expr identity() const;
    Expr of(const Expr& a, const Expr& b) const;
    /// A total with one more sample, whose weight is not 0 if it `skips_zeros`.
    Expr with_tap(const Expr& total, const Expr& weight, const Expr& sample) const;
    /// Whether a weight of 0 needs a test. It does not in a sum of integers, none of which is infinite.
    bool skips_zeros() const;
    /// The result for a total, which may have been kept in a wider type.
    Expr finished(const Expr& total) const;

private:
    opdef::Combination kind_;
    Type sample_type_, result_type_, type_;
    /// The function rounds each product only together with the sum.
    bool is_fused_;
};

/// Adds the argument with the columns and rows that the anchor's window has before the position, and in all.
Expr declare_extent(Writer& out);

/// Works out what the anchor's header says of its window with `is=`, and reports a `Fault` if the result that
/// its function has given at the site is another. Windows that hold a NaN or an infinity pass.
void check_property(Writer& out, const Site& site);

}  // namespace cloom::lower
