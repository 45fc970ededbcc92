#pragma once

#include "parts/kernels.hpp"

// A list is an array with a row for each entry. It may have none.
namespace cloom::vision {

/// The pixels of a picture that are not 0.
struct Marks {
    /// A bit for each pixel, in words of 32.
    Image bits;
    /// One row of x and y, in the order of reading. It has one unused entry if `count` is 0.
    Image places;
    int count = 0;
};

/// Waits for the count, so that the list is never too short.
Marks find_marks(const Image& picture);

/// `Marks::bits` alone.
Image pack_marks(const Image& picture);

template <class T>
Image list_from(const std::vector<T>& samples, int columns, const Device& device) {
    return Image(ConstView{samples.data(), type_of<T>(), {columns, std::ssize(samples) / columns}}, device);
}

/// The numbers in a row. Throws unless it is a list with `least` of them or more.
int columns_of(const char* name, const Image& list, int least);

/// A list on the host, whatever its type.
struct Rows {
    Rows(const char* name, const Image& list, int least);

    std::size_t size() const { return numbers.size() / columns; }
    const float* operator[](std::size_t row) const { return &numbers[row * columns]; }

    std::size_t columns;
    std::vector<float> numbers;
};

/// The list in f32, which needs no doubles on the device.
Image in_f32(const Image& list);

}  // namespace cloom::vision
