#include "lower/memory.hpp"

#include "base/shape.hpp"
#include "lower/texture.hpp"

#include <numeric>

namespace cloom::emit {
namespace {

/// The tile's part of a row, as 32-bit words that move `words_at_once` together.
struct Run {
    Run(const Writer& out, int value)
        : type(out.type_of(value)),
          size(static_cast<int>(size_of(type))),
          pixel_bytes(size * out.channels_of(value)),
          words(out.group.tile_width * pixel_bytes / 4),
          words_at_once(std::gcd(words, graph::row_alignment / 4)) {}

    /// The words that hold `reach` pixels.
    int halo(int reach) const { return divide_up(reach * pixel_bytes, 4); }

    Type type;
    int size;
    int pixel_bytes;
    int words;
    int words_at_once;
};

/// Sample `i` of the array `words`, whose first `skipped` bytes belong to no sample.
std::string unpack(const Run& run, std::string_view words, int skipped) {
    const std::string_view name = opdef::c_name(run.type);
    const std::string index = plus("i", skipped / run.size);
    if (run.size == 8)
        return fmt::format("as_{0}((uint2)({2}[2 * ({1})], {2}[2 * ({1}) + 1]))", name, index, words);
    if (run.size == 4) return fmt::format("as_{}({}[{}])", name, words, index);
    const std::string bits = run.size == 1 ? fmt::format("byte_of({1}[({0}) / 4], ({0}) % 4)", index, words)
                                           : fmt::format("({1}[({0}) / 2] >> ({0}) % 2 * 16)", index, words);
    return run.type == Type::f16 ? fmt::format("half_value((ushort){})", bits)
                                 : fmt::format("({}){}", name, bits);
}

/// Word `i` of the samples in `source`.
std::string pack(const Run& run, std::string_view source) {
    if (run.size == 8) return fmt::format("i % 2 ? as_uint2({0}[i / 2]).y : as_uint2({0}[i / 2]).x", source);
    if (run.size == 4) return fmt::format("as_uint({}[i])", source);
    std::string word;
    for (int k = 0; k < 4 / run.size; ++k) {
        const std::string sample =
            fmt::format("{}[{}]", source, plus(fmt::format("{} * i", 4 / run.size), k));
        const std::string_view to_bits = run.type == Type::f16 ? "half_bits"
                                         : run.size == 2       ? "(ushort)"
                                                               : "(uchar)";
        word += fmt::format("{}(uint){}({}) << {}", k > 0 ? " | " : "", to_bits, sample, 8 * run.size * k);
    }
    return word;
}

std::string row_offset(const Writer& out, int value, std::string_view row) {
    if (out.group.banded)
        return fmt::format("row_in_band(image * height + {1}, {0}_band, height) * {0}_pitch",
                           out.value_name(value), row);
    return fmt::format("(image * height + {1}) * {0}_pitch", out.value_name(value), row);
}

int samples_in_run(const Writer& out, int value, int reach) {
    return (out.group.tile_width + 2 * reach) * out.channels_of(value);
}

void fetch_texels(Writer& out, int value, std::string_view row, int reach) {
    const int channels = out.channels_of(value);
    out.code.open("UNROLL for (int i = 0; i < {}; ++i)", out.group.tile_width + 2 * reach);
    read_texel(out, value, fmt::format("{} + i, {}", plus("x0", -reach), row));
    for (int c = 0; c < channels; ++c)
        out.code.line("{}_run[i * {} + {}] = {};", out.value_name(value), channels, c,
                      texel_sample(out, value, c));
    out.code.close();
}

/// What lies past the row's last sample is not ours to write.
void store_unaligned(Writer& out, int value, std::string_view row, std::string_view source, bool is_inside) {
    const int channels = out.channels_of(value);
    const auto sample = [&](int c) { return fmt::format("{}[i * {} + {}]", source, channels, c); };
    out.code.open("UNROLL for (int i = 0; i < TILE; ++i){}", is_inside ? "" : " if (x0 + i < width)");
    if (out.graph.values[value].is_texture()) {
        write_texel(out, value, fmt::format("x0 + i, {}", row), sample);
    } else {
        for (int c = 0; c < channels; ++c)
            out.code.line("{}", store_sample(out.type_of(value), row_pointer(out, value, row),
                                             fmt::format("(x0 + i) * {} + {}", channels, c), sample(c)));
    }
    out.code.close();
}

void fetch_unaligned(Writer& out, int value, std::string_view row, int reach) {
    if (out.graph.values[value].is_texture()) return fetch_texels(out, value, row, reach);
    const std::string index = fmt::format("clamp({0} + i / {1}, 0, width - 1) * {1} + i % {1}",
                                          plus("x0", -reach), out.channels_of(value));
    out.code.line("const global {}* line = {};", stored_type(out.type_of(value)),
                  row_pointer(out, value, row));
    out.code.line("UNROLL for (int i = 0; i < {}; ++i) {}_run[i] = {};", samples_in_run(out, value, reach),
                  out.value_name(value), load_sample(out.type_of(value), "line", index));
}

void fetch_aligned(Writer& out, int value, std::string_view row, int reach, bool is_inside) {
    const Run run(out, value);
    const int halo = run.halo(reach);
    const std::string name = out.value_name(value);
    const std::string start = fmt::format("x0 * {}", run.pixel_bytes);
    out.code.line("const global uchar* line = {};", run_address(out, value, row));
    for (int word = -halo, count = 1; word < run.words + halo; word += count) {
        count = run.words_at_once;
        while (word % count != 0 || word + count > run.words + halo) count /= 2;
        std::string guard;
        if (word < 0 && !is_inside) guard = fmt::format("if ({} >= {}) ", start, -4 * word);
        if (word > 0 && !is_inside) guard = fmt::format("if ({} + {} < {}_pitch) ", start, 4 * word, name);
        std::string spread;
        for (int k = 0; k < count; ++k)
            spread += fmt::format(" {}_run[{}] = w{};", name, halo + word + k,
                                  count > 1 ? fmt::format(".s{}", k) : "");
        out.code.line("{0}{{ const {1} w = *(const global {1}*)({2});{3} }}", guard,
                      vector_type(Type::u32, count), plus("line", 4 * word), spread);
    }
}

}  // namespace

std::string_view stored_type(Type type) {
    return type == Type::f16 ? "half" : opdef::c_name(type);
}

std::string row_address(const Writer& out, int value, std::string_view row) {
    return fmt::format("{}_data + {}", out.value_name(value), row_offset(out, value, row));
}

std::string load_pixel_word(const Writer& out, int value) {
    if (out.channels_of(value) == 4)
        return fmt::format("*(const global uint*)({}_data + (int)({} + 4u * x))", out.value_name(value),
                           row_offset(out, value, "y"));
    return fmt::format("word_at({}_data, {}, x, {})", out.value_name(value), row_offset(out, value, "y"),
                       out.channels_of(value));
}

std::string row_pointer(const Writer& out, int value, std::string_view row) {
    return fmt::format("((global {}*)({}))", stored_type(out.type_of(value)), row_address(out, value, row));
}

std::string plane_row(int planes, int plane, std::string_view row) {
    return fmt::format("(image * {} + {}) * height + {}", planes - 1, plane, row);
}

std::string load_sample(Type type, std::string_view pointer, std::string_view index) {
    return type == Type::f16 ? fmt::format("vload_half(0, {} + ({}))", pointer, index)
                             : fmt::format("{}[{}]", pointer, index);
}

std::string store_sample(Type type, std::string_view pointer, std::string_view index,
                         std::string_view sample) {
    return type == Type::f16 ? fmt::format("vstore_half_rte({}, 0, {} + ({}));", sample, pointer, index)
                             : fmt::format("{}[{}] = {};", pointer, index, sample);
}

void declare_run(Writer& out, int value, int reach) {
    const Run run(out, value);
    const bool aligned = out.graph.values[value].aligned;
    out.code.line("{} {}_run[{}] = {{0}};", aligned ? "uint" : out.c_type(value), out.value_name(value),
                  aligned ? run.words + 2 * run.halo(reach) : samples_in_run(out, value, reach));
}

void fetch_run(Writer& out, int value, std::string_view row, int reach, bool is_inside) {
    out.code.open("");
    out.graph.values[value].aligned ? fetch_aligned(out, value, row, reach, is_inside)
                                    : fetch_unaligned(out, value, row, reach);
    out.code.close();
}

void unpack_run(Writer& out, int value, int reach, std::string_view target) {
    const Run run(out, value);
    const std::string words = out.value_name(value) + "_run";
    out.code.line(
        "UNROLL for (int i = 0; i < {}; ++i) {}[i] = {};", samples_in_run(out, value, reach), target,
        out.graph.values[value].aligned ? unpack(run, words, 4 * run.halo(reach) - reach * run.pixel_bytes)
                                        : words + "[i]");
}

bool pair_run(Writer& out, int value, int reach, std::string_view target) {
    const Run run(out, value);
    if (!out.graph.values[value].aligned || run.size != 1) return false;
    const int skipped = 4 * run.halo(reach) - reach * run.pixel_bytes;
    const int apart = 2 * run.words;
    out.code.line("UNROLL for (int i = 0; i < {}; ++i) {}[i] = pair_of_bytes({}_run, i + {}, i + {});",
                  samples_in_run(out, value, reach) - apart, target, out.value_name(value), skipped,
                  skipped + apart);
    return true;
}

std::string run_address(const Writer& out, int value, std::string_view row) {
    return fmt::format("{} + x0 * {}", row_address(out, value, row), Run(out, value).pixel_bytes);
}

void store_run(Writer& out, int value, std::string_view row, std::string_view source, bool is_inside) {
    if (!out.graph.values[value].aligned) return store_unaligned(out, value, row, source, is_inside);
    const Run run(out, value);
    const std::string type = vector_type(Type::u32, run.words_at_once);
    out.code.line("global {0}* line = (global {0}*)({1});", type, run_address(out, value, row));
    out.code.line("uint words[{}];", run.words);
    out.code.line("UNROLL for (int i = 0; i < {}; ++i) words[i] = {};", run.words, pack(run, source));
    for (int word = 0; word < run.words; word += run.words_at_once) {
        const std::string guard = word == 0 || is_inside
                                      ? ""
                                      : fmt::format("if (x0 * {} + {} < {}_pitch) ", run.pixel_bytes,
                                                    4 * word, out.value_name(value));
        out.code.line("{}line[{}] = ({})({});", guard, word / run.words_at_once, type,
                      list_of(run.words_at_once, [&](int k) { return fmt::format("words[{}]", word + k); }));
    }
}

}  // namespace cloom::emit
