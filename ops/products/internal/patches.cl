// Windows that slide over volumes, as in src/detail/products.hpp. A pixel is a row of channels.

typedef struct {
    // The fourth lane of each is the number of channels in a patch's pixel.
    int4 input, output, window, stride, dilation, before, after;
} Patches;

// The x, y and z of the nth of some volumes' pixels, and its volume.
INLINE int4 place_in(int4 sides, uint n) {
    const uint row = n / sides.x, plane = row / sides.y, volume = plane / sides.z;
    return (int4)(n - row * sides.x, row - plane * sides.y, plane - volume * sides.z, volume);
}

INLINE int4 next_tap(int4 window, int4 tap) {
    if (++tap.x < window.x) return tap;
    tap.x = 0;
    if (++tap.y < window.y) return tap;
    return (int4)(0, 0, tap.z + 1, 0);
}

// Where in the input a tap of an output pixel lies, along one axis. A transposed convolution meets an input
// pixel only at every so many taps, and else gives -1.
INLINE int tap_place(int place, int tap, int stride, int dilation, int before) {
    if (!IS_TRANSPOSED_CONVOLUTION) return place * stride + tap * dilation - before;
    const int spread = place + before - tap * dilation;
    return spread >= 0 && spread % stride == 0 ? spread / stride : -1;
}

#define TAP_PLACE(patches, place, tap, axis) \
    tap_place(place.axis, tap.axis, patches.stride.axis, patches.dilation.axis, patches.before.axis)

// The row of the input at which the line of pixels with that tap starts, or -1 in the padding.
INLINE int tapped_line(Patches patches, int4 place, int4 tap) {
    const uint y = TAP_PLACE(patches, place, tap, y), z = TAP_PLACE(patches, place, tap, z);
    const bool is_inside = y < patches.input.y & z < patches.input.z;
    return is_inside ? ((place.w * patches.input.z + z) * patches.input.y + y) * patches.input.x : -1;
}

// The row of the input that a tap of an output pixel reads, or -1 in the padding.
INLINE int tapped_row(Patches patches, int4 place, int4 tap) {
    const uint x = TAP_PLACE(patches, place, tap, x);
    const int line = tapped_line(patches, place, tap);
    return line >= 0 & x < patches.input.x ? line + x : -1;
}
