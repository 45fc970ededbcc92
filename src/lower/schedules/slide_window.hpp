#pragma once

#include "base/samples.hpp"
#include "lower/access/borders.hpp"
#include "lower/access/memory.hpp"
#include "lower/operators/properties.hpp"
#include "lower/schedules/slide_kernel.hpp"

namespace cloom::lower::slide {

/// `EACH_SAMPLE` in slide.cl runs on to a multiple of this.
inline constexpr int padded_samples = 128;

/// The anchor's window and the lines that it reads, for each way to slide it.
class SlidingWindow {
protected:
    explicit SlidingWindow(Writer& out)
        : out_(out),
          code_(out.code),
          group_(out.group),
          call_(out.graph.call(group_.anchor)),
          window_(call_.slot(call_.first_image())),
          border_(out, group_.anchor),
          source_(out.graph.value_at(group_.anchor, call_.first_image())),
          last_(last_slide(group_, out.graph)),
          result_(out.graph.value_at(last_, out.graph.call(last_).op->results.front())),
          channels_(out.channels_of(source_)),
          combiner_(out.graph.call(last_)),
          total_type_(group_.serial || size_of(combiner_.type()) == 4 ? combiner_.type() : Type::i32),
          extent_(declare_extent(out)) {}

    Expr columns_before() const { return extent_.lane(0); }
    Expr rows_before() const { return extent_.lane(1); }
    Expr window_width() const { return extent_.lane(2); }
    Expr window_height() const { return extent_.lane(3); }
    Expr window_columns() const { return ir::vector_of(Type::i32, {columns_before(), window_width()}); }

    Expr pixels_in_tile() const { return min(out_.tile, out_.width - out_.x0); }

    int longest_line() const {
        return (group_.tile_width + graph::longest_slide) * channels_ + padded_samples;
    }

    Expr declare_line(Type type, std::string name, int samples) {
        return code_.declare(
            {.variable = ir::variable(type, std::move(name), {samples}), .alignment = cache_line});
    }

    /// Gives `body` each row of the window at `y`.
    void for_window_rows(const Expr& y, const std::function<void(const Expr& r, const Expr& line)>& body) {
        code_.loop("r", {0, window_height()},
                   [&](const Expr& r) { body(r, line_at(y - rows_before() + r)); });
    }

    /// A row outside a constant border is null.
    Expr line_at(const Expr& y) {
        const Expr row = code_.let("row", border_.source_of(y, out_.height));
        return code_.let("line", select(row < 0, 0, row_pointer(out_, source_, row)));
    }

    Writer& out_;
    ir::Builder& code_;
    const plan::Group& group_;
    const graph::Call& call_;
    const opdef::Slot& window_;
    BorderRule border_;
    int source_;
    int last_;
    int result_;
    int channels_;
    Combiner combiner_;
    /// A GPU's registers have 32 bits.
    Type total_type_;
    Expr extent_;
};

}  // namespace cloom::lower::slide
