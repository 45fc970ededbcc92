/// The sum of all samples before each along one axis, given the sums before each block.
/// @internal
/// @types T = u32 f32 i64 f64
/// @size size
/// @sampler src border=constant
/// @sampler before
/// @param step fixed=yes  One sample along the axis.
/// @param block fixed=yes
/// @param has_before fixed=yes  False if there is one block.
/// @param size
OP T scan_blocks(Sampler src, Sampler before, Size step, int block, bool has_before, Size size, Position p) {
    const int inside = (step.width * p.x + step.height * p.y) % block;
    T sum = has_before ? at(before, step.width ? p.x / block : p.x, step.height ? p.y / block : p.y) : 0;
    for (int back = inside; back > 0; --back)
        sum += at(src, p.x - back * step.width, p.y - back * step.height);
    return sum;
}
