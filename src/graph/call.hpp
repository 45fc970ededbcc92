#pragma once

#include "opdef/definition.hpp"

#include <memory>
#include <vector>

namespace cloom::graph {

struct Format {
    Type type = Type::u8;
    Shape shape;
    /// A list whose rows are counted on the device. Its height is 0 until it is computed.
    bool is_counted = false;
    /// For the joined lists of a batch, the number of its images; the last column then names each row's.
    std::int64_t joined_images = 0;

    /// With no padding.
    std::size_t row_bytes() const { return View{nullptr, type, shape}.row_bytes(); }
};

struct Routine;

/// A distance in pixels, along each axis.
struct Reach {
    int x = 0;
    int y = 0;

    bool operator==(const Reach&) const = default;
};

/// The most samples in a window whose radius is compiled in, and in a table whose numbers are.
inline constexpr int most_fixed_taps = 49;

/// What one slot of an operator holds in one call.
struct Operand {
    /// The type and the channels that the operator's function takes or gives, at one position.
    Type type = Type::i32;
    int channels = 1;
    /// An image, a table or a result as it lies in memory. A reduction's differs from what its function
    /// gives.
    Format format;
    /// A number, a size, or the index of a choice.
    opdef::Pair value;
    /// Left to a composite to work out.
    bool automatic = false;
    /// The farthest that it reaches to either side, and how far left and up.
    Reach radius;
    Reach before;
    /// A window's columns and rows.
    Reach span;
    /// The numbers of a table that is compiled in, or those given for a vector.
    std::vector<double> constants;
};

/// How a schedule can work out a large window without calling the function, once the header has said what it
/// is.
enum class Slide {
    none,
    across,     ///< a sum or an extreme of integers along a row, where neighbours share most of their work
    down,       ///< the same along a column
    median,     ///< of bytes, from a histogram that moves with the window
    taps,       ///< any other sum or extreme, one tap at a time for many pixels; it pays on a CPU
    taps_down,  ///< the same for a single column
};
inline constexpr int shortest_slide = 11;
inline constexpr int long_slide = 32;
inline constexpr int longest_slide = 4096;
inline constexpr int largest_median = 255;

/// An operator with checked arguments.
struct Call {
    std::shared_ptr<const opdef::Definition> op;
    std::vector<Type> variables;
    int form = 0;
    std::vector<Operand> operands;
    /// The positions at which the function runs, and the channels of its images.
    Shape domain;
    /// Every window is small enough for its radius to be compiled in.
    bool small_windows = true;
    Slide slide = Slide::none;
    /// Its result is stored channel by channel.
    bool planar = false;
    /// Its result is the same in each run of so many columns.
    int repeats = 1;
    /// All images of its batch sample one image.
    bool shares_source = false;
    /// What `Fine` stands for.
    Type fine = Type::f32;
    /// Set for a whole kernel or a host step. `op` then has no function, only a slot for each input and
    /// result.
    std::shared_ptr<const Routine> routine;

    const opdef::Slot& slot(int index) const { return op->slots[index]; }
    int slot_count() const { return static_cast<int>(operands.size()); }
    bool whole_pixel() const { return op->forms[form].whole_pixel; }

    Border border() const {
        return op->border < 0 ? Border::replicate : static_cast<Border>(operands[op->border].value.x);
    }

    /// Whether the slot is read from an image in memory or from another stage.
    bool takes_image(int index) const {
        return opdef::is_image(slot(index).role) ||
               (slot(index).role == opdef::Role::table && operands[index].constants.empty());
    }

    /// Whether the slot is a number that the kernel gets when it is launched.
    bool passed_at_launch(int index) const {
        if (op->border >= 0 && index == op->border + 1) return border() == Border::constant;
        const opdef::Slot& parameter = slot(index);
        return opdef::is_numeric(parameter.role) && !parameter.fixed &&
               !(parameter.sets_radius && small_windows);
    }

    /// The slot of the first image; `slot_count()` if there is none.
    int first_image() const {
        int index = 0;
        while (index < slot_count() && !opdef::is_image(slot(index).role)) ++index;
        return index;
    }

    /// The farthest that any of its windows reaches.
    int largest_radius() const;

    /// Whether it treats all channels alike, so that a row is just a run of samples to it.
    bool works_on_samples() const;

    /// Whether all that it reads are samplers that promise `moves=yes`, and its one result is like their
    /// pixels.
    bool moves_pixels() const;

    /// Whether its header calls it a sum or an extreme that a schedule can work out tap by tap, with the
    /// function's bits.
    bool combines_exactly() const;

    /// For a window whose header says what it gives: each sample's weight, row by row. Empty if the weights
    /// are not compiled in.
    std::vector<double> known_weights() const;
    /// The type that a name in the operator's signature stands for.
    Type resolve(const opdef::TypeName& name) const;
};

}  // namespace cloom::graph
