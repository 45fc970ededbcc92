/// Products are divided by 256, as in the toolkit.
/// @types T = u8
/// @param mode values=clear,src,dst,src_over,dst_over,src_in,dst_in,src_out,dst_out,src_atop,dst_atop,xor,multiply,add,subtract
OP T4 blend(T4 source, T4 dest, int mode) {
    const int4 s = convert_int4(source), d = convert_int4(dest);
    switch (mode) {
        case MODE_CLEAR: return (T4)0;
        case MODE_SRC: return source;
        case MODE_DST: return dest;
        case MODE_SRC_OVER: return narrow(s + (d * (255 - s.w) >> 8));
        case MODE_DST_OVER: return narrow(d + (s * (255 - d.w) >> 8));
        case MODE_SRC_IN: return narrow(s * d.w >> 8);
        case MODE_DST_IN: return narrow(d * s.w >> 8);
        case MODE_SRC_OUT: return narrow(s * (255 - d.w) >> 8);
        case MODE_DST_OUT: return narrow(d * (255 - s.w) >> 8);
        case MODE_SRC_ATOP: return narrow((int4)((s.xyz * d.w + d.xyz * (255 - s.w)) >> 8, d.w));
        case MODE_DST_ATOP: return narrow((int4)((d.xyz * s.w + s.xyz * (255 - d.w)) >> 8, s.w));
        case MODE_XOR: return source ^ dest;
        case MODE_MULTIPLY: return narrow(s * d >> 8);
        case MODE_ADD: return narrow(d + s);
        default: return narrow(d - s);
    }
}
