__kernel void transpose(__global const uchar* in, __global uchar* out, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    out[y * height + x] = in[x * width + y];
}
