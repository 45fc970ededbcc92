#pragma once

#include "lower/writer.hpp"

// How samples get from buffers into a kernel and back. Schedules form no address of their own.
namespace cloom::lower {

/// A CPU's vector loads are fastest from a multiple of so many bytes.
inline constexpr int cache_line = 64;

/// The type of a sample in a buffer.
DataType stored_type(Type type);

int pixel_bytes(const graph::Format& format);

/// A pointer to the samples of a row of the current `image`, which has `height` rows.
Expr row_pointer(const Writer& out, int value, const Expr& row);

/// What `row_pointer` takes for a row of one plane, where each image of the batch has `planes`.
Expr plane_row(const Writer& out, int planes, int plane, const Expr& row);

/// The first byte of a row of the current image's table.
Expr table_row(const Writer& out, int value, const Expr& row);

/// The current image's statistic, which is one row, as an array of `element`.
Expr statistic_pointer(const Writer& out, int value, const DataType& element);

/// The address of a pixel's first sample, for a loop along the line.
Expr pixel_in_line(const Expr& line, const Expr& x, int channels);

/// These convert to and from a `half`, which kernels cannot compute on.
Expr load_sample(const Expr& pointer, const Expr& index);
void store_sample(Writer& out, const Expr& pointer, const Expr& index, const Expr& sample);

/// Keeps the loads so far, in the turn `i` of a CPU's loop, out of the branches that follow. `one` is the
/// kernel's argument of that name.
void pin_loads(Writer& out, const Expr& i, const Expr& one);

/// Where the next pixel to load lies: beside this one, anywhere, or anywhere and in the next lane of a
/// vector.
/// A run is a part of a row that starts at a place that is known only as the kernel runs.
/// A paired pixel is read anywhere too, and lies in the column that `pair_column` holds or in the next.
enum class Access { in_a_row, in_a_run, scattered, gathered, paired };

/// The variable that a function with paired loads must define. The row has a pixel after it, or only one.
inline Expr pair_column() {
    return ir::int_variable("pair");
}

/// The samples of one pixel.
Exprs load_pixel(Writer& out, int value, const Expr& x, const Expr& y, Access access);

/// The first byte of a pixel of the current `image`.
Expr pixel_address(const Writer& out, int value, const Expr& x, const Expr& y);

/// Asks a CPU's cache for a pixel, which may lie outside the image.
void prefetch_pixel(Writer& out, int value, const Expr& x, const Expr& y);

/// Stores one pixel, in planes if the stage that gives it says so.
void store_pixel(Writer& out, int value, const Expr& x, const Expr& y, const Exprs& samples);

/// The tile width at which a GPU's work-item moves about 16 bytes, which reaches the speed of a copy.
int width_for_pixels_of(int bytes);

/// Sample `i` of those that lie packed in an array of words, and word `i` of an array of samples.
Expr sample_of_words(Type type, const Expr& words, const Expr& i);
Expr word_of_samples(Type type, const Expr& samples, const Expr& i);

/// The tile's part of a row, with `reach` pixels more on each side. It moves between memory and registers in
/// the widest aligned words there are. Fetching and unpacking are apart, so that other work can hide the wait
/// between them. Where a run `is_interior`, it lies inside the row and no word of it needs a test.
class Run {
public:
    /// Other pixels than the tile's. `x` is a multiple of `width`, and `index` tells runs of one value apart.
    struct Part {
        Expr x;
        int width = 1;
        int index = 0;
    };

    Run(Writer& out, int value, int reach = 0);
    Run(Writer& out, int value, const Part& part, int reach = 0);

    /// Declares the registers that `fetch` fills.
    void declare() const;
    void fetch(const Expr& row, bool is_interior = false) const;
    /// The same for a run in words that lies inside the row, has no reach, and may start at any column.
    void fetch_from_any_column(const Expr& row) const;
    /// Fills `samples` from the row fetched last. What lies outside the row is left unspecified.
    void unpack(const Expr& samples) const;
    /// The same into pairs, if the samples are bytes in words; else it adds nothing, and says so.
    bool unpack_pairs(const Expr& pairs) const;
    /// The words that were fetched last; empty if the run moves sample by sample.
    Expr words() const { return is_aligned_ ? registers_ : Expr(); }
    /// Asks the cache for a row that will be fetched soon.
    void prefetch(const Expr& row) const;
    /// Stores the tile's own samples.
    void store(const Expr& row, const Expr& samples, bool is_interior = false) const;

private:
    Expr address(const Expr& row) const;
    void fetch_words(const Expr& row, bool is_interior) const;
    void fetch_samples(const Expr& row) const;
    void store_pixels(const Expr& row, const Expr& samples, bool is_interior) const;

    Writer& out_;
    int value_;
    Expr x_;
    int width_;
    int reach_;
    Type type_;
    bool is_aligned_;
    int channels_;
    int sample_bytes_;
    int pixel_bytes_;
    int samples_;
    /// The 32-bit words of the tile, how many of them move together, and the words of the halo on one side.
    int words_;
    int words_at_once_;
    int halo_words_;
    /// The samples in the first word that lie before the halo.
    int skipped_;
    Expr registers_;
};

}  // namespace cloom::lower
