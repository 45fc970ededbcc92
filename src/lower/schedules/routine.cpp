// The schedule for a whole kernel or a host step, which declares its own launches. It writes an entry point
// for each of a library's functions, and the loads and stores of the arrays that point stages may fuse into.
#include "graph/routine.hpp"

#include "lower/access/borders.hpp"
#include "lower/access/memory.hpp"
#include "lower/access/sampling.hpp"
#include "lower/operators/operators.hpp"
#include "plan/schedule.hpp"

#include <algorithm>
#include <set>

namespace cloom::lower::routine {
namespace {

using Passed = graph::LaunchArgument::Kind;

bool takes_bands(const graph::Graph& graph, int anchor) {
    return graph.call(anchor).routine->row_blocks.has_value();
}

/// Most whole kernels find their arrays in one buffer each, and none takes turns with other APIs.
std::string_view memory_obstacle(const plan::Fusion& fusion, int anchor, int stage) {
    if (fusion.group.banded && !takes_bands(fusion.graph, anchor))
        return "a whole kernel cannot run in bands";
    bool is_own = true;
    const auto check = [&](int, int value) {
        is_own = is_own && fusion.graph.values[value].holder == graph::Holder::own;
    };
    fusion.graph.for_inputs(stage, check);
    fusion.graph.for_results(stage, check);
    return is_own ? "" : "a whole kernel takes only memory of cloom's own";
}

std::string_view obstacle_after(const plan::Fusion& fusion) {
    const graph::Call& call = fusion.graph.call(fusion.stage);
    bool reads_only_fused = true;
    for (const int stage : fusion.group.stages) {
        fusion.graph.for_inputs(stage, [&](int, int value) {
            fusion.graph.for_results(fusion.stage, [&](int slot, int result) {
                reads_only_fused = reads_only_fused && (value != result || call.routine->fuses(slot));
            });
        });
    }
    if (!reads_only_fused) return "it writes its results itself";
    if (!fusion.has_only_points) return "only point operators fuse into a whole kernel";
    for (const int stage : fusion.group.stages) {
        if (const std::string_view reason = memory_obstacle(fusion, fusion.stage, stage); !reason.empty())
            return reason;
    }
    return {};
}

/// Whether the stage takes, through a few point stages at most, a result that point stages may fuse into.
bool follows_a_store(const graph::Graph& graph, int stage, int most_between = 6) {
    bool follows = false;
    graph.for_inputs(stage, [&](int slot, int value) {
        const int producer = graph.values[value].stage;
        if (follows || producer < 0 || graph.call(stage).slot(slot).role != opdef::Role::point) return;
        const graph::Routine* routine = graph.call(producer).routine.get();
        follows = routine != nullptr ? routine->fuses(graph.call(producer).op->results.front())
                                     : most_between > 0 && follows_a_store(graph, producer, most_between - 1);
    });
    return follows;
}

std::string_view obstacle_before(const plan::Fusion& fusion) {
    const graph::Routine& routine = *fusion.graph.call(fusion.group.anchor).routine;
    plan::Fusion as_a_point = fusion;
    as_a_point.is_point =
        fusion.is_point || (routine.loads_once && fusion.is_sampled && !fusion.group.banded &&
                            fusion.graph.call(fusion.stage).moves_pixels());
    if (!as_a_point.is_point) return "only point operators fuse into a whole kernel";
    if (fusion.is_sampled && !routine.loads_once && routine.loads_rows)
        return "the next kernel loads each row several times, and would repeat it";
    if (fusion.is_sampled && !routine.loads_once && follows_a_store(fusion.graph, fusion.stage))
        return "it runs once in the kernel before it, and the next would repeat it";
    const std::string_view reason = memory_obstacle(fusion, fusion.group.anchor, fusion.stage);
    return reason.empty() ? sampling_obstacle(as_a_point) : reason;
}

class Lowering {
public:
    explicit Lowering(Writer& out)
        : out_(out),
          code_(out.code),
          anchor_(out.group.anchor),
          routine_(*out.graph.call(anchor_).routine),
          sampling_(out) {}

    void run() {
        define_operators(out_,
                         {.reader_for = [&](int stage, int slot) { return sampling_.reader(stage, slot); },
                          .runs_in_lanes = routine_.loads_rows,
                          .with_anchor = false});
        for (const graph::Array& array : routine_.arrays) {
            if (!array.fuses) continue;
            array.is_input ? define_load(array) : define_store(array);
            if (routine_.run > 0) array.is_input ? define_run_load(array) : define_run_store(array);
            define_prefetch(array);
        }
        // The library's macros come after the operators, which may use the same names.
        if (out_.group.checked) code_.define(ir::Macro{"CHECKED", Expr(1)});
        if (out_.group.banded) code_.define(ir::Macro{"BANDED", Expr(1)});
        code_.define(ir::Library{routine_.defines});
        out_.use_library("routine.cl");
        std::vector<std::string> sources(routine_.sources.begin(), routine_.sources.end());
        if (out_.limits.outlines_kernels) outline_serial_entries(sources);
        for (std::string& source : sources) code_.define(ir::Library{std::move(source)});
        for (const graph::KernelLaunch* launch : routine_.entries()) define_entry(*launch);
    }

private:
    /// Gives the parameter `work_item` of outlined.cl to each function that runs only in work-groups of one.
    void outline_serial_entries(std::vector<std::string>& sources) {
        for (const graph::KernelLaunch* first : routine_.entries()) {
            if (std::ranges::any_of(routine_.launches, [&](const graph::KernelLaunch& launch) {
                    return launch.entry == first->entry && launch.grid.group != 1;
                }))
                continue;
            const std::string head = fmt::format("KERNEL void {}(", first->entry);
            for (std::string& source : sources) {
                for (std::size_t at = 0; (at = source.find(head, at)) != std::string::npos;) {
                    source.insert(at += head.size(), "const int* work_item, ");
                    outlined_.insert(first->entry);
                }
            }
        }
        if (!outlined_.empty()) out_.use_library("outlined.cl");
    }

    /// With one image, addresses stay the kernel's arguments, which take none of a GPU's registers.
    Expr own_image() const { return routine_.batch > 1 ? work_item_query("get_global_id", 2) : Expr(0); }

    Expr source_image() const { return out_.graph.call(anchor_).shares_source ? Expr(0) : own_image(); }

    /// Defines the function behind `LOAD` or `STORE`.
    void define_access(const std::string& name, Type type, const Expr& width, const Expr& height,
                       const ir::Builder::Body& body) {
        const Expr argument = ir::int_variable("argument");
        code_.function(
            {{}, name, {sampling_.arguments(), argument, x_, y_, variable(ir::pointer_to(type), "pixel")}},
            [&] {
                code_.let(out_.image->name, own_image());
                if (out_.group.checked) {
                    code_.when(lies_outside(x_, sampling_.arguments().member(width)) ||
                                   lies_outside(y_, sampling_.arguments().member(height)),
                               [&] {
                                   code_.evaluate(ir::call(
                                       {}, "report",
                                       {sampling_.arguments().member(out_.fault), argument, 2, x_, y_}));
                                   code_.give({});
                               });
                }
                body();
            });
    }

    void define_load(const graph::Array& array) {
        const int value = out_.graph.value_at(anchor_, array.slot);
        const Expr width = out_.argument(Binding::Kind::width, value),
                   height = out_.argument(Binding::Kind::height, value);
        const Expr& arguments = sampling_.arguments();
        sampling_.define_fetch("fetch_" + array.name, value,
                               routine_.loads_rows ? Access::in_a_run : Access::scattered);
        define_access("load_" + array.name, array.format.type, width, height, [&] {
            code_.evaluate(ir::call({}, "fetch_" + array.name,
                                    {arguments, x_, y_, source_image(), arguments.member(width),
                                     arguments.member(height), pixel_of(array)}));
        });
    }

    void define_store(const graph::Array& array) {
        const int value = out_.graph.value_at(anchor_, array.slot);
        define_access("store_" + array.name, array.format.type, out_.width, out_.height, [&] {
            unpack_for(out_.width, out_.height);
            Pixel pixel(out_, x_, y_);
            pixel.take(value, pixel_of(array));
            if (out_.is_output(value))
                store_pixel(out_, value, x_, y_, ir::each_of(array.format.shape.channels, [&](int c) {
                                return pixel_of(array)[c];
                            }));
            for (const int stage : out_.group.stages) {
                if (stage == anchor_ || sampling_.is_sampled(stage)) continue;
                pixel.compute(stage);
                pixel.store(stage);
            }
        });
    }

    /// In a function behind a macro, gives the kernel's arguments their names, and the array's size.
    void unpack_for(const Expr& width, const Expr& height) {
        sampling_.unpack();
        code_.let(out_.width->name, sampling_.arguments().member(width));
        code_.let(out_.height->name, sampling_.arguments().member(height));
    }

    void define_run_load(const graph::Array& array) {
        const int value = out_.graph.value_at(anchor_, array.slot);
        const Expr width = out_.argument(Binding::Kind::width, value),
                   height = out_.argument(Binding::Kind::height, value);
        define_access("load_run_" + array.name, Type::u32, width, height, [&] {
            unpack_for(width, height);
            PixelRun run(out_, x_, y_, routine_.run);
            for (const int stage : sampling_.stages_behind(value)) run.compute(stage);
            run.pack(value, variable(ir::pointer_to(Type::u32), "pixel"));
        });
    }

    void define_run_store(const graph::Array& array) {
        const int value = out_.graph.value_at(anchor_, array.slot);
        define_access("store_run_" + array.name, array.format.type, out_.width, out_.height, [&] {
            unpack_for(out_.width, out_.height);
            PixelRun run(out_, x_, y_, routine_.run);
            run.take(value, pixel_of(array));
            for (const int stage : out_.group.stages) {
                if (stage != anchor_ && !sampling_.is_sampled(stage)) run.compute(stage);
            }
            run.store();
        });
    }

    /// The values in memory that a pixel of the array is computed from, or that are computed from it.
    std::set<int> memory_behind(const graph::Array& array) const {
        const int own = out_.graph.value_at(anchor_, array.slot);
        std::vector<int> stages = sampling_.stages_behind(own);
        if (!array.is_input)
            std::ranges::copy_if(out_.group.stages, std::back_inserter(stages),
                                 [&](int stage) { return stage != anchor_ && !sampling_.is_sampled(stage); });
        std::set<int> values{own};
        for (const int stage : stages) {
            const auto add = [&](int slot, int value) {
                if (out_.graph.call(stage).slot(slot).role != opdef::Role::table) values.insert(value);
            };
            out_.graph.for_inputs(stage, add);
            out_.graph.for_results(stage, add);
        }
        std::erase_if(values, [&](int value) {
            return !out_.is_output(value) && std::ranges::count(out_.group.inputs, value) == 0;
        });
        return values;
    }

    void define_prefetch(const graph::Array& array) {
        const Expr height =
            array.is_input ? out_.argument(Binding::Kind::height, out_.graph.value_at(anchor_, array.slot))
                           : out_.height;
        code_.function({{}, "prefetch_" + array.name, {sampling_.arguments(), x_, y_}}, [&] {
            sampling_.unpack();
            code_.let(out_.image->name, array.is_input ? source_image() : own_image());
            code_.let(out_.height->name, sampling_.arguments().member(height));
            for (const int value : memory_behind(array)) prefetch_pixel(out_, value, x_, y_);
        });
    }

    static Expr pixel_of(const graph::Array& array) {
        return variable(ir::pointer_to(array.format.type), "pixel");
    }

    /// Adds the entry point's parameters for one argument, and what the function gets for it.
    void pass(const graph::LaunchArgument& argument, int index, Exprs& parameters, Exprs& passed) const {
        const auto take = [&](const DataType& type, std::string_view suffix = "") {
            return parameters.emplace_back(variable(type, fmt::format("a{}{}", index, suffix)));
        };
        const DataType anything = ir::named("void");
        switch (argument.kind) {
            case Passed::integer: return passed.push_back(take(Type::i32));
            case Passed::real: return passed.push_back(take(Type::f32));
            case Passed::size: return passed.push_back(take({Type::i32, 2}));
            case Passed::local:
                // The widest element that a function may ask for decides the alignment.
                return passed.push_back(
                    cast(in_space(ir::Space::local, pointer_to(anything)),
                         take(in_space(ir::Space::local, ir::pointer_to({Type::f32, 4})))));
            default: break;
        }
        if (routine_.arrays[argument.subject].fuses) {
            passed.insert(passed.end(),
                          {address_of(variable(pointee(sampling_.arguments()->type), "arguments")), index});
            return;
        }
        const Expr data = take(ir::global_pointer(Type::u8)), layout = take({Type::i32, 4}, "_layout");
        Expr extent = call(ir::named("Extent"), "extent_of", {layout, counts_, out_.image});
        if (out_.group.checked)
            extent =
                call(extent->type, "watched", {extent, take(Type::i32, "_row_bytes"), index, out_.fault});
        passed.insert(passed.end(),
                      {cast(global_pointer(anything), data + out_.image * layout.lane(2)), extent});
    }

    void define_entry(const graph::KernelLaunch& launch) {
        const bool is_outlined = outlined_.contains(launch.entry);
        Exprs parameters, passed;
        if (is_outlined) passed.push_back(variable(ir::pointer_to(Type::i32), "work_item"));
        for (std::size_t i = 0; i < launch.arguments.size(); ++i)
            pass(launch.arguments[i], static_cast<int>(i), parameters, passed);
        parameters.push_back(counts_);
        if (routine_.fuses_any()) {
            parameters.insert(parameters.end(), out_.arguments().begin(), out_.arguments().end());
        } else if (out_.group.checked) {
            parameters.push_back(out_.fault);
        }
        const auto kind = is_outlined ? ir::Function::Kind::outlined_kernel : ir::Function::Kind::kernel;
        out_.entry_point("run_" + launch.entry, std::move(parameters), kind, [&] {
            code_.let(out_.image->name, own_image());
            if (routine_.fuses_any()) sampling_.pack();
            code_.evaluate(ir::call({}, launch.entry, passed));
        });
    }

    Writer& out_;
    ir::Builder& code_;
    int anchor_;
    const graph::Routine& routine_;
    Sampling sampling_;
    std::set<std::string> outlined_;
    Expr x_ = ir::int_variable("x"), y_ = ir::int_variable("y");
    Expr counts_ = variable(ir::global_pointer(Type::i32), "counts");
};

}  // namespace
}  // namespace cloom::lower::routine

namespace cloom::schedules {

extern const plan::Schedule routine{
    .name = "routine",
    .accepts = [](const graph::Call& call, const DeviceLimits&,
                  const plan::Options&) { return call.routine != nullptr; },
    .obstacle_after = lower::routine::obstacle_after,
    .obstacle_before = lower::routine::obstacle_before,
    .choose_tile =
        [](plan::Group& group, const graph::Graph& graph, const DeviceLimits&) {
            group.serial = false;
            group.banded = group.banded && lower::routine::takes_bands(graph, group.anchor);
        },
    .lower = [](lower::Writer& out) { lower::routine::Lowering(out).run(); }};

}  // namespace cloom::schedules
