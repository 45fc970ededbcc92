/// A mask: 255 where the comparison holds, and 0 elsewhere.
/// @opencv compare
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @input other numbers=Real  An image like src, one number, one for each channel, or a statistic.
/// @param cmpop values=eq,gt,ge,lt,le,ne  How src must compare with other.
OP uchar compare(T src, U other, Comparison cmpop) {
    switch (cmpop) {
        case CMPOP_EQ: return src == other ? 255 : 0;
        case CMPOP_GT: return src > other ? 255 : 0;
        case CMPOP_GE: return src >= other ? 255 : 0;
        case CMPOP_LT: return src < other ? 255 : 0;
        case CMPOP_LE: return src <= other ? 255 : 0;
        default: return src != other ? 255 : 0;
    }
}
