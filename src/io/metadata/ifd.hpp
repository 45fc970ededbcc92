#pragma once

#include "io/codecs.hpp"

// Image file directories: the lists of tagged fields that TIFF files and EXIF blocks are made of.
namespace cloom::detail::io {

struct IfdField {
    std::uint16_t tag = 0;
    std::uint16_t type = 0;
    std::uint64_t count = 0;
    /// A view into the block that it was read from.
    std::string_view value = {};
    /// For a field that points to a further directory, that directory.
    std::vector<IfdField> directory = {};
};

struct Ifd {
    std::vector<IfdField> fields;
    /// The bytes that say where the next directory lies.
    std::string_view link;

    /// Null if it has no such field.
    const IfdField* find(std::uint16_t tag) const;
};

/// Reads a block that starts with a TIFF header. Cameras write faulty ones, so what lies outside the block is
/// left out, with no error.
class IfdReader {
public:
    explicit IfdReader(std::string_view block);

    std::endian order() const { return order_; }
    std::uint64_t number(std::string_view bytes) const { return number_in(bytes, order_); }
    /// The first number of a field of integers or of fractions; 0 for null.
    double number(const IfdField* field) const;

    Ifd first() const { return at(number(part_of(block_, offset_bytes_, offset_bytes_))); }
    Ifd at(std::uint64_t offset) const;

private:
    Ifd read(std::uint64_t offset, int depth, std::uint64_t& bytes_left) const;

    std::string_view block_;
    std::endian order_;
    /// 8 in a BigTIFF, else 4.
    unsigned offset_bytes_;
};

inline constexpr std::uint16_t ifd_long = 4, ifd_rational = 5;

std::string bytes_of(std::uint64_t number, unsigned count, std::endian order);

/// Appends the directory to a block that is no BigTIFF, and makes it the first. An empty block gets a header.
void append_first_ifd(std::string& block, std::vector<IfdField> fields, std::endian order);

}  // namespace cloom::detail::io
