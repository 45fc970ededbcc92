#pragma once

#include "lower/access/pixel.hpp"
#include "lower/operators/readers.hpp"

namespace cloom::lower {

/// Lets a group's anchor read its images anywhere. Each read goes to memory, through the group's `sampled`
/// point stages. Those run in functions of their own, which get the kernel's arguments in a structure.
class Sampling {
public:
    /// What of a row the schedule runs in lanes. An interior is the part that needs no border.
    enum class Lanes { none, whole_row, interior };

    /// Defines the structure, so it comes after the last argument that those functions use.
    explicit Sampling(Writer& out, Lanes lanes = Lanes::none);

    /// The parameter that points at the structure.
    const Expr& arguments() const { return arguments_; }
    /// Fills the structure, at the start of a kernel, and returns its address.
    Expr pack() const;
    /// At the start of a function that takes `arguments()`, gives the kernel's arguments their usual names.
    /// The function must define `image`, `width` and `height` itself.
    void unpack() const;

    /// Defines `name([texture], arguments, x, y, image, width, height, pixel)`, which computes a pixel inside
    /// the value. It must come after the operators of the stages behind that value.
    void define_fetch(const std::string& name, int value, Access access = Access::scattered) const;

    /// For a window or a sampler of the anchor, or a sampler of a sampled stage.
    Reader reader(int stage, int slot) const;
    /// What the kernel gives that reader at the pixel. No read in the `interior` needs a border. If `escapes`
    /// points at an int, any read that does need one sets it.
    Exprs reader_fields(const Site& site, int stage, int slot, int channel, bool interior = false,
                        const Expr& escapes = 0) const;
    /// A window's radius, along both axes.
    Expr radius(int slot) const;

    bool is_sampled(int stage) const;
    /// The sampled stages that run at a pixel of the value, in order.
    std::vector<int> stages_behind(int value) const;

private:
    bool has_interior() const { return lanes_ == Lanes::interior; }
    Exprs read(int stage, int slot, const Expr& w, const Expr& x, const Expr& y, int lanes) const;

    Writer& out_;
    Lanes lanes_;
    /// The kernel's arguments that a structure may hold.
    Exprs held_;
    Expr arguments_;
    Expr packed_;
};

}  // namespace cloom::lower
