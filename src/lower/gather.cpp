// The schedule for a stage that reads anywhere, or far. Each read goes to memory, through the point stages
// that come before it, and the point stages after it run on its result.
#include "lower/pixel.hpp"
#include "lower/schedules.hpp"

#include <algorithm>

namespace cloom::emit {
namespace {

using opdef::Role;

class Gather {
public:
    explicit Gather(Writer& out)
        : out_(out), code_(out.code), anchor_(out.group.anchor), call_(out.graph.call(anchor_)) {}

    void run() {
        std::ranges::copy_if(out_.arguments(), std::back_inserter(held_),
                             [](const Writer::Argument& each) { return !each.type.ends_with("image2d_t"); });
        code_.open("typedef struct");
        for (const Writer::Argument& argument : held_) code_.line("{} {};", argument.type, argument.name);
        code_.close(" KernelArguments;");
        code_.line("enum {{ RUNS_IN_LANES = {:d} }};", runs_in_lanes());
        write_operators(out_, [&](int, int slot) { return reader(slot); });
        out_.open_kernel("gather");
        const int stack = out_.group.stack;
        if (stack == 1) out_.write_tile();
        if (stack > 1) {
            code_.line("const uint place = (uint)item / {};", stack);
            out_.write_tile(
                fmt::format("(int2)(place % width, place / width * rows * {0} + item % {0})", stack));
        }
        code_.line("const KernelArguments arguments = {{{}}};",
                   list_of(static_cast<int>(held_.size()), [&](int i) { return held_[i].name; }));
        code_.open("for (int y = y0; y < y1; y += {})", stack);
        if (runs_in_lanes()) code_.line("IN_LANES({})", out_.limits.tuning.gather_lanes);
        code_.open("for (int x = x0; x < {}; ++x)", out_.group.serial ? "min(x0 + TILE, width)" : "x0 + 1");
        PixelWriter pixel(out_);
        for (const int stage : out_.group.stages) {
            if (stage == anchor_) {
                write_anchor(pixel);
            } else if (!is_sampled(stage)) {
                pixel.compute(stage);
            }
        }
        code_.close();
        code_.close();
        code_.close();
    }

private:
    /// No read branches with these borders.
    bool clamps() const { return call_.border() == Border::replicate || call_.border() == Border::constant; }

    /// LLVM would leave the loop scalar for its scattered loads, although the arithmetic outweighs them.
    bool runs_in_lanes() const {
        return out_.group.serial && out_.limits.is_cpu && !out_.group.checked &&
               out_.limits.tuning.gather_lanes > 1 && held_.size() == out_.arguments().size() && clamps() &&
               !call_.op->has(Role::window);
    }

    bool is_sampled(int stage) const { return std::ranges::count(out_.group.sampled, stage) != 0; }

    /// The stages that a sampled value comes from, in order.
    std::vector<int> stages_behind(int value) const {
        std::set<int> needed{out_.graph.values[value].stage};
        std::vector<int> stages;
        for (auto stage = out_.group.stages.rbegin(); stage != out_.group.stages.rend(); ++stage) {
            if (!needed.contains(*stage) || !is_sampled(*stage)) continue;
            stages.insert(stages.begin(), *stage);
            out_.graph.for_inputs(*stage,
                                  [&](int, int input) { needed.insert(out_.graph.values[input].stage); });
        }
        return stages;
    }

    void write_fetch(const std::string& name, int value) {
        code_.open(
            "INLINE void {}({}const KernelArguments* arguments, int x, int y, int image, int width, int "
            "height, {}* pixel)",
            name, texture_.empty() ? "" : fmt::format("read_only image2d_t {}, ", texture_),
            out_.c_type(value));
        for (const Writer::Argument& argument : held_) {
            if (argument.name != "width" && argument.name != "height")
                code_.line("{0} {1} = arguments->{1};", argument.type, argument.name);
        }
        PixelWriter pixel(out_);
        for (const int stage : stages_behind(value)) pixel.compute(stage);
        pixel.load(value, true);
        for (int c = 0; c < out_.channels_of(value); ++c)
            code_.line("pixel[{}] = {};", c, pixel.site.sample(value, c));
        code_.close();
    }

    Reader reader(int slot) {
        const int value = out_.graph.value_at(anchor_, slot);
        const std::string fetch = out_.slot_name(anchor_, slot) + "_fetch";
        const std::string_view type = out_.c_type(value);
        write_fetch(fetch, value);
        Reader reader{fmt::format("const KernelArguments* arguments; int width, height, x, y, channel, "
                                  "image, inside; {} outside;",
                                  type),
                      {},
                      [](int lane) { return fmt::format("pixel[{}]", plus("w.channel", lane)); }};
        std::vector<std::string>& lines = reader.preamble;
        if (call_.slot(slot).role == Role::window) {
            lines.push_back(
                fmt::format("const int2 radius = w.arguments->{}_radius;", out_.slot_name(anchor_, slot)));
            if (out_.group.checked)
                lines.push_back(fmt::format(
                    "if (abs(x) > radius.x || abs(y) > radius.y) report(w.arguments->fault, {}, 2, x, y);",
                    slot));
            lines.emplace_back("x = w.x + within(x, radius.x), y = w.y + within(y, radius.y);");
        }
        reader.has_texture = !texture_.empty();
        const bool is_constant = call_.border() == Border::constant;
        if (is_constant)
            lines.emplace_back(
                "const bool is_outside = !w.inside & ((uint)x >= w.width | (uint)y >= w.height);");
        lines.push_back(fmt::format("if (!w.inside) x = {0}(x, w.width), y = {0}(y, w.height);",
                                    is_constant ? "border_replicate" : out_.border_function(anchor_)));
        lines.push_back(fmt::format("{} pixel[4] = {{0}};", type));
        lines.push_back(fmt::format("{}({}w.arguments, x, y, w.image, w.width, w.height, pixel);", fetch,
                                    texture_.empty() ? "" : "texture, "));
        if (is_constant)
            lines.emplace_back(
                "UNROLL for (int c = 0; c < 4; ++c) pixel[c] = is_outside ? w.outside : pixel[c];");
        return reader;
    }

    /// Away from the edges, reads need no border.
    std::string windows_inside() const {
        std::vector<std::string> tests;
        out_.graph.for_inputs(anchor_, [&](int slot, int) {
            if (call_.slot(slot).role != Role::window) return;
            tests.push_back(fmt::format("x >= {0}.x && y >= {0}.y && x + {0}.x < width && y + {0}.y < height",
                                        out_.slot_name(anchor_, slot) + "_radius"));
        });
        return fmt::to_string(fmt::join(tests, " && "));
    }

    void write_anchor(PixelWriter& pixel) {
        pixel.prepare(anchor_);
        const auto call = [&](bool inside) {
            pixel.site.reader = [&](int slot, int channel) {
                const std::string place =
                    call_.slot(slot).role == Role::window
                        ? "width, height, x, y"
                        : fmt::format("{0}_width, {0}_height, 0, 0",
                                      out_.value_name(out_.graph.value_at(anchor_, slot)));
                return fmt::format(
                    "&arguments, {}, {}, {}, {:d}, {}", place, channel, call_.shares_source ? "0" : "image",
                    inside && call_.slot(slot).role == Role::window, out_.outside_sample(anchor_));
            };
            write_call(out_, anchor_, pixel.site);
        };
        if (call_.op->has(Role::window)) {
            code_.open("if ({})", windows_inside());
            call(true);
            code_.close();
            code_.open("else");
            call(false);
            code_.close();
        } else {
            call(false);
        }
        pixel.store(anchor_);
    }

    Writer& out_;
    Code& code_;
    int anchor_;
    const graph::Call& call_;
    std::string texture_ = out_.sampled_texture();
    /// The kernel's arguments that a structure may hold.
    std::vector<Writer::Argument> held_;
};

}  // namespace

void write_gather(Writer& out) {
    const int anchor = out.group.anchor;
    out.graph.for_inputs(anchor, [&](int slot, int) {
        if (out.graph.call(anchor).slot(slot).role == Role::window)
            out.declare("int2", out.slot_name(anchor, slot) + "_radius",
                        {Binding::Kind::radius, anchor, slot});
    });
    Gather(out).run();
}

}  // namespace cloom::emit
