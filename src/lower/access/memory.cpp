#include "lower/access/memory.hpp"

#include "base/shape.hpp"
#include "lower/access/texture.hpp"

#include <numeric>

namespace cloom::lower {
namespace {

Expr data_of(const Writer& out, int value) {
    return out.argument(Binding::Kind::buffer, value);
}

Expr pitch_of(const Writer& out, int value) {
    return out.argument(Binding::Kind::pitch, value);
}

Expr row_offset(const Writer& out, int value, const Expr& row) {
    Expr in_batch = out.image * out.height + row;
    if (out.group.banded)
        in_batch = ir::call(Type::i32, "row_in_band",
                            {in_batch, out.argument(Binding::Kind::band, value), out.height});
    return in_batch * pitch_of(out, value);
}

/// On a GPU, an address takes several instructions for each signed number that is added to it.
Expr byte_address(const Writer& out, int value, const Expr& byte, const Expr& row) {
    if (out.limits.is_cpu) return data_of(out, value) + row_offset(out, value, row) + byte;
    return data_of(out, value) + cast(Type::u32, row_offset(out, value, row) + byte);
}

/// The same address, as a pointer to `element`.
Expr pointing_at(const DataType& element, const Expr& address) {
    const DataType pointer = global_pointer(element);
    return cast(address->type.is_const ? read_only(pointer) : pointer, address);
}

bool points_at_halves(const Expr& pointer) {
    return pointee(pointer->type) == stored_type(Type::f16);
}

/// A GPU's compiler does not know that a pixel is aligned, and would move its channels one by one.
bool moves_as_a_vector(const Writer& out, int value) {
    const int channels = out.channels_of(value);
    return !out.limits.is_cpu && out.graph.values[value].aligned && size_of(out.type_of(value)) == 4 &&
           (channels == 2 || channels == 4);
}

Expr pixel_pointer(const Writer& out, int value, const Expr& x, const Expr& y) {
    return pointing_at(stored_type(out.type_of(value)), pixel_address(out, value, x, y));
}

/// A pixel of an aligned image of bytes, in the low bytes of a word.
Expr load_pixel_word(const Writer& out, int value, const Expr& x, const Expr& y) {
    const Expr data = data_of(out, value), row = row_offset(out, value, y);
    const int channels = out.channels_of(value);
    if (channels < 4) return ir::call(Type::u32, "word_at", {data, row, x, channels});
    return pointing_at(Type::u32, data + cast(Type::i32, row + ir::constant(Type::u32, 4) * x))[0];
}

/// Whether loading a pixel together with its neighbour saves loads.
bool suits_pairs(const Writer& out, int value) {
    const graph::Value& source = out.graph.values[value];
    if (!source.aligned) return false;
    if (!out.group.serial) return source.format.type == Type::u8 && out.channels_of(value) == 3;
    return out.limits.is_cpu && out.limits.has_i64 && source.format.type != Type::f16 &&
           2 * pixel_bytes(source.format) <= out.limits.tuning.pair_bytes;
}

Exprs load_from_pair(Writer& out, int value, const Expr& x, const Expr& y) {
    const Type type = out.type_of(value);
    const int bytes = pixel_bytes(out.graph.values[value].format), bits = 8 * static_cast<int>(size_of(type));
    const Expr pair = pair_column();
    const Expr word = out.code.let(
        out.value_name(value) + "_word",
        out.group.serial
            ? ir::call(Type::u32, bytes <= 2 ? "from_small_pair" : "from_large_pair",
                       {data_of(out, value), row_offset(out, value, y), pitch_of(out, value), pair, x, bytes})
            : ir::call(Type::u32, "from_pair_of_three",
                       {byte_address(out, value, pair * 3 & -4, y), pair, x}));
    return ir::each_of(out.channels_of(value), [&](int c) {
        if (!out.group.serial) return ir::call(type, "byte_of", {word, c});
        return bits == 32 ? reinterpret(type, word) : word >> bits * c;
    });
}

}  // namespace

DataType stored_type(Type type) {
    return type == Type::f16 ? ir::named("half") : type;
}

int pixel_bytes(const graph::Format& format) {
    return static_cast<int>(size_of(format.type)) * format.shape.channels;
}

Expr row_pointer(const Writer& out, int value, const Expr& row) {
    return pointing_at(stored_type(out.type_of(value)), data_of(out, value) + row_offset(out, value, row));
}

Expr plane_row(const Writer& out, int planes, int plane, const Expr& row) {
    return (out.image * (planes - 1) + plane) * out.height + row;
}

Expr table_row(const Writer& out, int value, const Expr& row) {
    return data_of(out, value) +
           (out.image * out.argument(Binding::Kind::rows_per_image, value) + row) * pitch_of(out, value);
}

Expr statistic_pointer(const Writer& out, int value, const DataType& element) {
    return pointing_at(element, data_of(out, value) + out.image * pitch_of(out, value));
}

// If one of two or four channels is unused, LLVM loads the others one by one from `line + x * channels`, but
// in vectors from a pointer that steps by whole pixels.
Expr pixel_in_line(const Expr& line, const Expr& x, int channels) {
    if ((channels != 2 && channels != 4) || points_at_halves(line)) return line + x * channels;
    const DataType sample = pointee(line->type);
    return pointing_at(sample.number, pointing_at({sample.number, channels}, line) + x);
}

Expr load_sample(const Expr& pointer, const Expr& index) {
    return points_at_halves(pointer) ? ir::call(Type::f32, "vload_half", {0, pointer + index})
                                     : pointer[index];
}

void pin_loads(Writer& out, const Expr& i, const Expr& one) {
    out.code.evaluate(ir::call({}, "pin_loads", {not_equal(i, one * -(1 << 20))}));
}

void store_sample(Writer& out, const Expr& pointer, const Expr& index, const Expr& sample) {
    if (!points_at_halves(pointer)) return out.code.store(pointer[index], sample);
    if (out.limits.is_cpu)
        return out.code.store(pointing_at(Type::u16, pointer)[index],
                              ir::call(Type::u16, "half_bits", {sample}));
    out.code.evaluate(ir::call({}, "vstore_half_rte", {sample, 0, pointer + index}));
}

Exprs load_pixel(Writer& out, int value, const Expr& x, const Expr& y, Access access) {
    const graph::Value& source = out.graph.values[value];
    const int channels = out.channels_of(value);
    if (source.is_texture()) return read_texel(out, value, x, y);
    if (access == Access::paired && suits_pairs(out, value)) return load_from_pair(out, value, x, y);
    const bool takes_a_word = access == Access::gathered ||
                              ((access == Access::scattered || access == Access::paired) && channels > 1);
    if (takes_a_word && size_of(source.format.type) == 1 && source.aligned &&
        (out.limits.is_cpu || channels == 4)) {
        const Expr word = out.code.let(out.value_name(value) + "_word", load_pixel_word(out, value, x, y));
        return ir::each_of(channels, [&](int c) { return word >> 8 * c; });
    }
    if (moves_as_a_vector(out, value)) {
        const Expr pixel =
            out.code.let(out.value_name(value) + "_vector",
                         pointing_at({source.format.type, channels}, pixel_address(out, value, x, y))[0]);
        return ir::each_of(channels, [&](int c) { return pixel.lane(c); });
    }
    if (!out.limits.is_cpu) {
        const Expr start = out.code.let(out.value_name(value) + "_pixel", pixel_pointer(out, value, x, y));
        return ir::each_of(channels, [&](int c) { return load_sample(start, c); });
    }
    const Expr line = out.code.let(out.value_name(value) + "_memory", row_pointer(out, value, y));
    // LLVM loads interleaved channels as vectors only if it sees that they lie at fixed offsets from one
    // address.
    if (access == Access::in_a_run) {
        const Expr start = out.code.let(out.value_name(value) + "_pixel", pixel_in_line(line, x, channels));
        return ir::each_of(channels, [&](int c) { return load_sample(start, c); });
    }
    return ir::each_of(channels, [&](int c) { return load_sample(line, x * channels + c); });
}

Expr pixel_address(const Writer& out, int value, const Expr& x, const Expr& y) {
    // Where a row is taken as samples, each is a pixel.
    const int bytes = static_cast<int>(size_of(out.type_of(value))) * out.channels_of(value);
    return byte_address(out, value, x * bytes, y);
}

void prefetch_pixel(Writer& out, int value, const Expr& x, const Expr& y) {
    out.code.evaluate(ir::call({}, "prefetch_line", {pixel_address(out, value, x, y)}));
}

void store_pixel(Writer& out, int value, const Expr& x, const Expr& y, const Exprs& samples) {
    if (out.graph.values[value].is_texture()) return write_texel(out, value, x, y, samples);
    const bool is_planar = out.graph.call(out.graph.values[value].stage).planar;
    const auto channels = static_cast<int>(samples.size());
    if (!is_planar && moves_as_a_vector(out, value)) {
        const Type type = out.type_of(value);
        return out.code.store(pointing_at({type, channels}, pixel_address(out, value, x, y))[0],
                              vector_of(type, samples));
    }
    for (int c = 0; c < channels; ++c) {
        if (is_planar) {
            store_sample(out, row_pointer(out, value, plane_row(out, channels, c, y)), x, samples[c]);
        } else if (out.limits.is_cpu) {
            store_sample(out, row_pointer(out, value, y), x * channels + c, samples[c]);
        } else {
            store_sample(out, pixel_pointer(out, value, x, y), c, samples[c]);
        }
    }
}

int width_for_pixels_of(int bytes) {
    return bytes == 1 ? 16 : bytes < 4 ? 8 : 4;
}

Expr sample_of_words(Type type, const Expr& words, const Expr& i) {
    const auto bytes = static_cast<int>(size_of(type));
    if (bytes == 8) return reinterpret(type, ir::vector_of(Type::u32, {words[2 * i], words[2 * i + 1]}));
    if (bytes == 4) return reinterpret(type, words[i]);
    if (bytes == 1) return cast(type, ir::call(Type::u8, "byte_of", {words[i / 4], i % 4}));
    const Expr bits = words[i / 2] >> i % 2 * 16;
    return type == Type::f16 ? ir::call(Type::f32, "half_value", {cast(Type::u16, bits)}) : cast(type, bits);
}

Expr word_of_samples(Type type, const Expr& samples, const Expr& i) {
    const auto bytes = static_cast<int>(size_of(type));
    if (bytes == 8) {
        const Expr halves = reinterpret({Type::u32, 2}, samples[i / 2]);
        return select(i % 2, halves.lane(1), halves.lane(0));
    }
    if (bytes == 4) return reinterpret(Type::u32, samples[i]);
    if (bytes == 1)
        return ir::call(Type::u32, "word_of_bytes",
                        ir::each_of(4, [&](int k) { return samples[4 * i + k]; }));
    const auto bits = [&](const Expr& sample) {
        return cast(Type::u32,
                    type == Type::f16 ? ir::call(Type::u16, "half_bits", {sample}) : cast(Type::u16, sample));
    };
    return bits(samples[2 * i]) | bits(samples[2 * i + 1]) << 16;
}

Run::Run(Writer& out, int value, int reach) : Run(out, value, {out.x0, out.group.tile_width}, reach) {}

Run::Run(Writer& out, int value, const Part& part, int reach)
    : out_(out),
      value_(value),
      x_(part.x),
      width_(part.width),
      reach_(reach),
      type_(out.type_of(value)),
      is_aligned_(out.graph.values[value].aligned && width_ > 1),
      channels_(out.channels_of(value)),
      sample_bytes_(static_cast<int>(size_of(type_))),
      pixel_bytes_(sample_bytes_ * channels_),
      samples_((width_ + 2 * reach) * channels_),
      words_(width_ * pixel_bytes_ / 4),
      words_at_once_(std::gcd(words_, graph::row_alignment / 4)),
      halo_words_(divide_up(reach * pixel_bytes_, 4)),
      skipped_((4 * halo_words_ - reach * pixel_bytes_) / sample_bytes_),
      registers_(ir::variable(is_aligned_ ? Type::u32 : type_,
                              fmt::format("{}_run{}", out.value_name(value), part.index),
                              {is_aligned_ ? words_ + 2 * halo_words_ : samples_})) {}

Expr Run::address(const Expr& row) const {
    return pixel_address(out_, value_, x_, row);
}

void Run::declare() const {
    out_.code.declare({registers_, ir::list({0})});
}

void Run::fetch(const Expr& row, bool is_interior) const {
    out_.code.scope([&] { is_aligned_ ? fetch_words(row, is_interior) : fetch_samples(row); });
}

void Run::fetch_from_any_column(const Expr& row) const {
    ir::Builder& code = out_.code;
    const Expr start = code.let("start", x_ * pixel_bytes_);
    code.when(
        equal(start & (4 * words_at_once_ - 1), 0), [&] { fetch_words(row, true); },
        [&] {
            const Expr skipped = code.let("skipped", start & 3);
            const Expr line = code.let("line", pointing_at(Type::u32, address(row) + -skipped));
            for (int word = 0; word < words_; ++word) {
                // A run that starts on a word has nothing in the word after it, which may lie past the row.
                const Expr next = word + 1 < words_ ? word + 1 : word + min(skipped, 1);
                code.store(registers_[word],
                           line[word] >> 8 * skipped | line[next] << 1 << (31 - 8 * skipped));
            }
        });
}

void Run::fetch_words(const Expr& row, bool is_interior) const {
    ir::Builder& code = out_.code;
    const Expr start = x_ * pixel_bytes_;
    const Expr line = code.let("line", address(row));
    for (int word = -halo_words_, count = 1; word < words_ + halo_words_; word += count) {
        count = words_at_once_;
        while (word % count != 0 || word + count > words_ + halo_words_) count /= 2;
        // With no branch around these loads, point steps on RGB take up to a quarter less time on an H100.
        const bool is_clamped = reach_ == 0 && word > 0 && !is_interior;
        const Expr offset = is_clamped ? min(4 * word, pitch_of(out_, value_) - start - 4 * count) : 4 * word;
        const Expr is_in_row = is_interior || is_clamped || word == 0 ? ir::truth(true)
                               : word < 0                             ? start >= -4 * word
                                          : start + 4 * word < pitch_of(out_, value_);
        code.when(is_in_row, [&] {
            const Expr loaded = code.let("words", pointing_at({Type::u32, count}, line + offset)[0]);
            for (int k = 0; k < count; ++k) code.store(registers_[halo_words_ + word + k], loaded.lane(k));
        });
    }
}

void Run::fetch_samples(const Expr& row) const {
    ir::Builder& code = out_.code;
    const Expr left = x_ - reach_;
    if (out_.graph.values[value_].is_texture()) {
        return code.unrolled("i", samples_ / channels_, [&](const Expr& i) {
            const Exprs pixel = read_texel(out_, value_, left + i, row);
            for (int c = 0; c < channels_; ++c) code.store(registers_[i * channels_ + c], pixel[c]);
        });
    }
    const Expr line = code.let("line", row_pointer(out_, value_, row));
    code.unrolled("i", samples_, [&](const Expr& i) {
        const Expr x = clamp(left + i / channels_, 0, out_.width - 1);
        code.store(registers_[i], load_sample(line, x * channels_ + i % channels_));
    });
}

void Run::unpack(const Expr& samples) const {
    out_.code.unrolled("i", samples_, [&](const Expr& i) {
        out_.code.store(samples[i],
                        is_aligned_ ? sample_of_words(type_, registers_, i + skipped_) : registers_[i]);
    });
}

bool Run::unpack_pairs(const Expr& pairs) const {
    if (!is_aligned_ || sample_bytes_ != 1) return false;
    const int apart = 2 * words_;
    out_.code.unrolled("i", samples_ - apart, [&](const Expr& i) {
        out_.code.store(
            pairs[i], ir::call(Type::u32, "pair_of_bytes", {registers_, i + skipped_, i + skipped_ + apart}));
    });
    return true;
}

void Run::prefetch(const Expr& row) const {
    if (!out_.graph.values[value_].is_texture())
        out_.code.evaluate(ir::call({}, "prefetch_bytes", {address(row)}));
}

/// What lies past the row's last sample is not ours to write.
void Run::store_pixels(const Expr& row, const Expr& samples, bool is_interior) const {
    out_.code.unrolled("i", width_, [&](const Expr& i) {
        out_.code.when(ir::truth(is_interior) || x_ + i < out_.width, [&] {
            store_pixel(out_, value_, x_ + i, row,
                        ir::each_of(channels_, [&](int c) { return samples[i * channels_ + c]; }));
        });
    });
}

void Run::store(const Expr& row, const Expr& samples, bool is_interior) const {
    if (!is_aligned_) return store_pixels(row, samples, is_interior);
    ir::Builder& code = out_.code;
    code.scope([&] {
        const Expr line = code.let("line", pointing_at({Type::u32, words_at_once_}, address(row)));
        const Expr words = code.array(Type::u32, "words", words_);
        code.unrolled("i", words_,
                      [&](const Expr& i) { code.store(words[i], word_of_samples(type_, samples, i)); });
        for (int word = 0; word < words_; word += words_at_once_) {
            const Expr is_in_row = x_ * pixel_bytes_ + 4 * word < pitch_of(out_, value_);
            const Exprs lanes = ir::each_of(words_at_once_, [&](int k) { return words[word + k]; });
            code.when(ir::truth(word == 0 || is_interior) || is_in_row,
                      [&] { code.store(line[word / words_at_once_], vector_of(Type::u32, lanes)); });
        }
    });
}

}  // namespace cloom::lower
