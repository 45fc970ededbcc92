#include "lower/stages.hpp"

#include "base/samples.hpp"
#include "base/text.hpp"
#include "lower/conversions.hpp"
#include "lower/memory.hpp"

#include <algorithm>
#include <bit>
#include <set>

namespace cloom::emit {
namespace {

using opdef::Role;
using Macros = std::map<std::string, std::string>;

constexpr std::string_view texture_parameter = "read_only image2d_t texture, ";

/// A stretch of a built-in's source, with `texture` in each call that takes its sampler first.
std::string passing_texture(std::string_view source, const opdef::Definition& op) {
    const std::string& sampler = std::ranges::find(op.slots, Role::sampler, &opdef::Slot::role)->name;
    std::string text(source);
    for (std::size_t at = text.size();
         (at = text.rfind(fmt::format("({},", sampler), at)) != std::string::npos;)
        text.insert(at + 1, "texture, ");
    return text;
}

std::string reader_type(const Writer& out, int stage, int slot, int lanes) {
    return fmt::format("{}_{}x", out.slot_name(stage, slot), lanes);
}

void write_reader(Writer& out, const std::string& name, Type type, int lanes, const Reader& reader) {
    out.code.line("typedef struct {{ {} }} {};", reader.fields, name);
    out.code.open("INLINE {} at({}{} w, int x, int y)", vector_type(type, lanes),
                  reader.has_texture ? texture_parameter : "", name);
    for (const std::string& statement : reader.preamble) out.code.line("{}", statement);
    out.code.line("return ({})({});", vector_type(type, lanes), list_of(lanes, reader.sample));
    out.code.close();
}

/// Entry `x` of row `y`, in the type that the operator declares.
std::string table_entry(Writer& out, const graph::Operand& table) {
    const Type stored = table.format.type;
    const bool as_words =
        (stored == Type::f64 && !out.limits.has_f64) || (stored == Type::i64 && !out.limits.has_i64);
    const std::string row =
        fmt::format("((const global {}*)(w.data + y * w.pitch))", as_words ? "uint2" : stored_type(stored));
    if (!as_words) return load_sample(stored, row, "x");
    out.code.verbatim(fixed_source("words.cl"));
    return fmt::format("{}_value({}[x])", name_of(stored), row);
}

/// An index outside a table reads its nearest entry.
void write_table(Writer& out, int stage, int slot) {
    const graph::Operand& table = out.graph.call(stage).operands[slot];
    const std::string name = reader_type(out, stage, slot, 1);
    Reader reader{"const global uchar* data; int pitch, width, height, size, inside;",
                  {"if (!w.inside) x = border_replicate(x, w.width), y = border_replicate(y, w.height);"},
                  {}};
    std::string entry = table_entry(out, table);
    if (!table.constants.empty()) {
        out.code.line("constant {} {}_numbers[] = {{{}}};", opdef::c_name(table.type), name,
                      list_of(static_cast<int>(table.constants.size()),
                              [&](int i) { return initializer(table.type, table.constants[i]); }));
        entry = fmt::format("{}_numbers[y * w.width + x]", name);
    }
    std::string check;
    if (out.group.checked) {
        reader.fields += " global int* fault;";
        reader.preamble.insert(
            reader.preamble.begin(),
            fmt::format("if ((uint)x >= w.width || (uint)y >= w.height) report(w.fault, {}, 2, x, y);",
                        slot));
        check = fmt::format("if ((uint)i >= w.size) report(w.fault, {}, 1, i, 0); ", slot);
    }
    reader.sample = [&](int) { return entry; };
    write_reader(out, name, table.type, 1, reader);
    const std::string_view place =
        table.format.shape.height == 1
            ? "i, 0"
            : "border_replicate(i, w.size) % w.width, border_replicate(i, w.size) / w.width";
    out.code.line("INLINE {} at({} w, int i) {{ {}return at(w, {}); }}", opdef::c_name(table.type), name,
                  check, place);
}

std::string table_fields(const Writer& out, int stage, int slot) {
    const graph::Operand& table = out.graph.call(stage).operands[slot];
    const Shape& shape = table.format.shape;
    if (!table.constants.empty())
        return fmt::format("0, 0, {}, {}, {}", shape.width * shape.channels, shape.height, shape.samples());
    return fmt::format(
        "{0}_data + image * {0}_rows * {0}_pitch, {0}_pitch, {0}_width * {1}, {2}, {0}_width * {1} * {2}",
        out.value_name(out.graph.value_at(stage, slot)), shape.channels,
        shape.height == 1 ? "1" : out.value_name(out.graph.value_at(stage, slot)) + "_height");
}

void add_type(Macros& macros, const std::string& name, Type type) {
    for (int lanes = 1; lanes <= 4; ++lanes)
        macros[lanes == 1 ? name : name + std::to_string(lanes)] = vector_type(type, lanes);
}

/// Every name that the operator format gives a meaning to.
Macros macros_for(const Writer& out, int stage) {
    const graph::Call& call = out.graph.call(stage);
    const opdef::Definition& op = *call.op;
    Macros macros{{"narrow", narrow_function(call)},
                  {"WHITE", literal(call.variables.front(), white_of(call.variables.front()))}};
    for (const Type type : all_types) macros[std::string(name_of(type))] = opdef::c_name(type);
    for (std::size_t i = 0; i < op.variables.size(); ++i) {
        const std::string& name = op.variables[i].name;
        const Type type = call.variables[i];
        add_type(macros, name, type);
        macros[name + "_IS_FLOAT"] = is_float(type) ? "1" : "0";
        macros[name + "_BITS"] = std::to_string(8 * size_of(type));
        macros[name + "_MIN"] = literal(type, lowest_of(type));
        macros[name + "_MAX"] = type == Type::i64 ? "LONG_MAX" : literal(type, highest_of(type));
    }
    add_type(macros, "Wide", call.resolve({.kind = opdef::TypeName::Kind::wide}));
    add_type(macros, "Real", call.resolve({.kind = opdef::TypeName::Kind::real}));
    add_type(macros, "Fine", call.fine);
    for (int slot = 0; slot < call.slot_count(); ++slot) {
        const opdef::Slot& parameter = call.slot(slot);
        if (parameter.role != Role::choice || slot == op.border) continue;
        if (parameter.enum_name != "int") macros[parameter.enum_name] = "int";
        for (std::size_t i = 0; i < parameter.choices.size(); ++i)
            macros[upper_case(parameter.name + "_" + parameter.choices[i])] = std::to_string(i);
    }
    // In a helper, `Window` is the type of the operator's first window.
    for (const opdef::Edit& edit : op.edits) {
        if (edit.slot >= 0 && call.slot(edit.slot).role != Role::result)
            macros.try_emplace(
                op.source.substr(edit.offset, edit.length),
                fmt::format("{}{}",
                            call.slot(edit.slot).role == Role::sampler && !out.sampled_texture().empty()
                                ? texture_parameter
                                : "",
                            reader_type(out, stage, edit.slot, edit.lanes)));
    }
    std::erase_if(macros, [&](const auto& macro) { return !op.mentions(macro.first); });
    return macros;
}

void write_source(Writer& out, int stage) {
    const opdef::Definition& op = *out.graph.call(stage).op;
    const Macros macros = macros_for(out, stage);
    for (const auto& [name, meaning] : macros) out.code.line("#define {} {}", name, meaning);
    const std::string_view source = op.source;
    const bool has_texture = stage == out.group.anchor && !out.sampled_texture().empty();
    const auto quote_from = [&](std::size_t start, std::size_t end) {
        const std::string_view part = source.substr(start, end - start);
        out.quote(stage, start, has_texture ? passing_texture(part, op) : std::string(part));
    };
    std::size_t done = 0;
    for (const opdef::Edit& edit : op.edits) {
        quote_from(done, edit.offset);
        if (has_texture && edit.slot >= 0 && op.slots[edit.slot].role == Role::sampler)
            out.code.verbatim(texture_parameter);
        out.quote(stage, edit.offset,
                  edit.slot >= 0
                      ? reader_type(out, stage, edit.slot, edit.lanes)
                      : fmt::format("{}_{}", out.stage_name(stage), source.substr(edit.offset, edit.length)));
        done = edit.offset + edit.length;
    }
    quote_from(done, source.size());
    // Two, in case the last line ends with a backslash.
    out.code.blank();
    out.code.blank();
    for (const auto& macro : macros) out.code.line("#undef {}", macro.first);
    for (const std::string& macro : op.macros) out.code.line("#undef {}", macro);
}

/// Writes one call of the operator's function: for a whole pixel, or for one channel.
class CallWriter {
public:
    CallWriter(Writer& out, int stage, const Site& site, int channel)
        : out_(out), call_(out.graph.call(stage)), stage_(stage), site_(site), channel_(channel) {}

    void run() const {
        const opdef::Definition& op = *call_.op;
        const std::string invocation = fmt::format(
            "{}_{}({})", out_.stage_name(stage_), op.name,
            list_of(static_cast<int>(op.signature.size()), [&](int i) { return argument(op.signature[i]); }));
        if (op.writes()) return out_.code.line("{};", invocation);
        if (op.results.size() == 1 && op.returned >= 0 && lanes(op.returned) == 1) {
            if (!keep_alpha(op.returned, channel_)) assign(op.returned, channel_, invocation);
            return;
        }
        out_.code.open("");
        for (const int slot : op.results) {
            if (slot != op.returned) out_.code.line("{} r{} = 0;", type(slot), slot);
        }
        out_.code.line("{}{};",
                       op.returned >= 0 ? fmt::format("const {} r{} = ", type(op.returned), op.returned) : "",
                       invocation);
        for (const int slot : op.results) {
            for (int lane = 0; lane < std::min(lanes(slot), call_.operands[slot].channels); ++lane) {
                if (!keep_alpha(slot, channel_ + lane))
                    assign(slot, channel_ + lane,
                           lanes(slot) > 1 ? fmt::format("r{}.s{}", slot, lane) : fmt::format("r{}", slot));
            }
        }
        out_.code.close();
    }

private:
    int lanes(int slot) const { return call_.op->forms[call_.form].lanes[slot]; }
    std::string type(int slot) const { return vector_type(call_.operands[slot].type, lanes(slot)); }
    std::string sample(int slot, int channel) const {
        if (call_.slot(slot).channels == opdef::Channels::one) channel = 0;
        return channel < call_.operands[slot].channels
                   ? site_.sample(out_.graph.value_at(stage_, slot), channel)
                   : "0";
    }

    std::string reader(int slot, int channel, const std::string& fields) const {
        return fmt::format("({}){{{}}}", reader_type(out_, stage_, slot, lanes(slot)),
                           fields.empty() ? site_.reader(slot, channel) : fields);
    }

    std::string argument(int slot) const {
        switch (call_.slot(slot).role) {
            case Role::point:
                if (lanes(slot) == 1) return fmt::format("({}){}", type(slot), sample(slot, channel_));
                return fmt::format("({})({})", type(slot),
                                   list_of(lanes(slot), [&](int lane) { return sample(slot, lane); }));
            case Role::window:
            case Role::sampler: {
                const std::string texture = out_.sampled_texture();
                return (texture.empty() ? "" : texture + ", ") + reader(slot, channel_, "");
            }
            case Role::table: {
                const bool is_safe =
                    call_.slot(slot).read_inside && (site_.is_inside || !call_.op->has(Role::position));
                return reader(slot, 0,
                              table_fields(out_, stage_, slot) + (out_.group.checked ? ", 0, fault"
                                                                  : is_safe          ? ", 1"
                                                                                     : ", 0"));
            }
            case Role::position:
                return fmt::format("(Position){{{}, {}, {}, image, width, height}}",
                                   call_.repeats == 1 ? site_.x
                                   : !site_.run.empty()
                                       ? site_.run
                                       : fmt::format("({}) >> {}", site_.x,
                                                     std::countr_zero(static_cast<unsigned>(call_.repeats))),
                                   site_.y, channel_);
            case Role::result:
                if (!call_.op->writes()) return fmt::format("&r{}", slot);
                return fmt::format("(global {0}*)({1}_data + image * {1}_pitch)", type(slot),
                                   out_.value_name(out_.graph.value_at(stage_, slot)));
            default: return out_.parameter(stage_, slot);
        }
    }

    void assign(int slot, int channel, const std::string& result) const {
        // The function holds an f16 as a float, and need not have rounded it.
        const bool is_half = call_.operands[slot].type == Type::f16;
        out_.code.line("{} = {};", sample(slot, channel),
                       is_half ? fmt::format("half_value(half_bits({}))", result) : result);
    }

    /// Copies the first image's alpha to the result, if that is what the channel gets.
    bool keep_alpha(int result, int channel) const {
        const int first = static_cast<int>(std::ranges::find_if(call_.op->slots,
                                                                [](const opdef::Slot& slot) {
                                                                    return slot.role == Role::point ||
                                                                           slot.role == Role::window;
                                                                }) -
                                           call_.op->slots.begin());
        if (!call_.op->keeps_alpha || channel != 3 || call_.operands[first].channels != 4) return false;
        const bool whole = lanes(first) == 4;
        assign(result, 3,
               call_.slot(first).role == Role::point
                   ? sample(first, 3)
                   : fmt::format("at({}, 0, 0){}", reader(first, whole ? 0 : 3, ""), whole ? ".w" : ""));
        return true;
    }

    Writer& out_;
    const graph::Call& call_;
    int stage_;
    const Site& site_;
    int channel_;
};

}  // namespace

void write_operators(Writer& out, const std::function<Reader(int stage, int slot)>& reader_for) {
    for (const int stage : out.group.stages) {
        const graph::Call& call = out.graph.call(stage);
        if (stage == out.group.anchor && out.group.schedule == plan::Schedule::slide) continue;
        out.code.blank();
        out.code.line("// {}: {}", out.stage_name(stage), call.op->name);
        std::map<int, std::set<int>> lanes_by_slot;
        for (const opdef::Edit& edit : call.op->edits) {
            if (edit.slot >= 0) lanes_by_slot[edit.slot].insert(edit.lanes);
        }
        for (const auto& [slot, all_lanes] : lanes_by_slot) {
            if (call.slot(slot).role == Role::table) {
                write_table(out, stage, slot);
                continue;
            }
            if (call.slot(slot).role == Role::result) {
                out.code.line("typedef global {} {};", opdef::c_name(call.operands[slot].type),
                              reader_type(out, stage, slot, 1));
                continue;
            }
            Reader reader = reader_for(stage, slot);
            if (const graph::Reach radius = call.operands[slot].radius; out.group.is_stencil())
                reader.preamble.insert(
                    reader.preamble.begin(),
                    fmt::format("x = within(x, {}), y = within(y, {});", radius.x, radius.y));
            for (const int lanes : all_lanes)
                write_reader(out, reader_type(out, stage, slot, lanes), call.operands[slot].type, lanes,
                             reader);
        }
        write_source(out, stage);
    }
}

void write_call(Writer& out, int stage, const Site& site) {
    const graph::Call& call = out.graph.call(stage);
    const int calls =
        call.whole_pixel() || site.single_sample ? 1 : call.operands[call.op->results.front()].channels;
    for (int channel = 0; channel < calls; ++channel) CallWriter(out, stage, site, channel).run();
}

}  // namespace cloom::emit
