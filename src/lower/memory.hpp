#pragma once

#include "lower/writer.hpp"

// How samples get from buffers into a kernel and back. Schedules form no address of their own.
namespace cloom::emit {

/// The C type of a sample in a buffer.
std::string_view stored_type(Type type);

/// A pointer to the first byte of a row of the current `image`, which has `height` rows.
std::string row_address(const Writer& out, int value, std::string_view row);

/// The same, as a pointer to samples.
std::string row_pointer(const Writer& out, int value, std::string_view row);

/// What `row_address` takes for a row of one plane, where each image of the batch has `planes`.
std::string plane_row(int planes, int plane, std::string_view row);

/// The pixel (`x`, `y`) of an aligned image of bytes, in the low bytes of a word.
std::string load_pixel_word(const Writer& out, int value);

std::string load_sample(Type type, std::string_view pointer, std::string_view index);
std::string store_sample(Type type, std::string_view pointer, std::string_view index,
                         std::string_view sample);

// A patch reads its part of a row, with `reach` pixels on each side, in the widest aligned loads there are.
// Fetching and unpacking are apart, so that other work can hide the wait between them.

/// Declares the registers that hold a fetched run.
void declare_run(Writer& out, int value, int reach);
/// If the run `is_inside` the row, no word of it needs a test.
void fetch_run(Writer& out, int value, std::string_view row, int reach, bool is_inside = false);
/// Fills `target` from the run fetched last. What lies outside the row is left unspecified.
void unpack_run(Writer& out, int value, int reach, std::string_view target);

/// The same into pairs, if the samples are bytes in words; else it writes nothing, and says so.
bool pair_run(Writer& out, int value, int reach, std::string_view target);

/// A pointer to the first byte of the tile's part of a row.
std::string run_address(const Writer& out, int value, std::string_view row);

/// Stores the tile's part of a row.
void store_run(Writer& out, int value, std::string_view row, std::string_view source, bool is_inside = false);

}  // namespace cloom::emit
