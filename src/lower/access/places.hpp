#pragma once

#include "lower/access/borders.hpp"
#include "lower/access/sampling.hpp"

namespace cloom::lower {

/// For a group whose anchor only moves pixels. The anchor's function runs just to learn where a pixel comes
/// from. Such a place is an array of three: the slot of its sampler or `outside`, and then x and y.
class Places {
public:
    static constexpr int outside = -1;

    /// Defines the group's operators, and the functions behind `fetch`.
    explicit Places(Writer& out);
    /// Comes first in the kernel.
    void start();

    const std::vector<int>& slots() const { return slots_; }
    int source(int slot) const { return out_.graph.value_at(anchor_, slot); }
    int result() const { return out_.graph.value_at(anchor_, call_.op->results.front()); }
    const Sampling& sampling() const { return sampling_; }

    Expr probe(const char* name, const Expr& x, const Expr& y) const;
    /// Whether `to` lies so many columns after `from`, in the same row of the same image.
    static Expr lies_after(const Expr& to, const Expr& from, const Expr& columns);

    /// Fills `samples` with a pixel of the slot's image, through the point stages before the anchor.
    void fetch(int slot, const Expr& x, const Expr& y, const Expr& samples) const;
    /// Declares the samples at a place, which may be outside.
    Expr pixel_at(const Expr& place) const;
    /// Runs `body` where `width` and `height` are those of the slot's image.
    void in_source(int slot, const ir::Builder::Body& body) const;

private:
    std::string fetch_name(int slot) const { return out_.slot_name(anchor_, slot) + "_fetch"; }
    Expr width_of(int slot) const { return out_.argument(Binding::Kind::width, source(slot)); }
    Expr height_of(int slot) const { return out_.argument(Binding::Kind::height, source(slot)); }
    Reader probing_reader(int slot) const;

    Writer& out_;
    ir::Builder& code_;
    int anchor_;
    const graph::Call& call_;
    BorderRule border_;
    Sampling sampling_;
    std::vector<int> slots_;
    Expr arguments_;
};

}  // namespace cloom::lower
