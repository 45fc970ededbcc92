#include "fourier/internal/transforms.hpp"

namespace cloom::composite {
namespace {

bool goes_down_columns(Size size, FftOptions options) {
    return !options.is_by_rows && size.height > 1;
}

double transform_scale(Size size, FftOptions options) {
    return options.is_scaled ? 1.0 / size.width / (options.is_by_rows ? 1 : size.height) : 1;
}

}  // namespace

Image real_spectrum(const Image& src, Size size, FftOptions options) {
    FftPass rows{Along::rows, LineForm::real, LineForm::complex, size.width, size.width / 2 + 1};
    FftPass columns{Along::columns, LineForm::complex, LineForm::complex, size.height, size.height};
    const bool has_columns = goes_down_columns(size, options);
    (has_columns ? columns : rows).layout = options.layout;
    rows.real_width = columns.real_width = size.width;
    rows.scale = transform_scale(size, options);
    const Image by_rows = transform_lines(src, rows);
    return has_columns ? transform_lines(by_rows, columns) : by_rows;
}

Image from_real_spectrum(const Image& spectrum, Size size, Size kept, FftOptions options) {
    FftPass columns{Along::columns, LineForm::complex, LineForm::complex, size.height, kept.height, true};
    FftPass rows{Along::rows, LineForm::complex, LineForm::real, size.width, kept.width, true};
    const bool has_columns = goes_down_columns(size, options);
    (has_columns ? columns : rows).layout = options.layout;
    rows.real_width = columns.real_width = size.width;
    columns.lines = size.width / 2 + 1;
    rows.scale = transform_scale(size, options);
    return transform_lines(has_columns ? transform_lines(spectrum, columns) : spectrum, rows);
}

Image complex_transform(const Image& src, bool is_inverse, FftOptions options) {
    const Size size = transform_size("src", src);
    const auto pass = [&](const Image& image, Along along, int length, double scale) {
        return transform_lines(
            image, {along, LineForm::complex, LineForm::complex, length, length, is_inverse, scale});
    };
    const Image by_rows = pass(src, Along::rows, size.width, transform_scale(size, options));
    return goes_down_columns(size, options) ? pass(by_rows, Along::columns, size.height, 1) : by_rows;
}

/// Makhoul's method: the cosine transform is a turn of each frequency of the shuffled line.
Image cosine_transform(const Image& src, bool is_inverse, bool is_by_rows) {
    const Size size = transform_size("src", src);
    const LineForm from = is_inverse ? LineForm::cosines : LineForm::shuffled,
                   to = is_inverse ? LineForm::shuffled : LineForm::cosines;
    Image by_rows = transform_lines(src, {Along::rows, from, to, size.width, size.width, is_inverse});
    if (!goes_down_columns(size, {is_by_rows})) return by_rows;
    return transform_lines(by_rows, {Along::columns, from, to, size.height, size.height, is_inverse});
}

}  // namespace cloom::composite
