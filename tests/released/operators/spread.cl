/// A pixel of four that takes fewer, and a count of channels from a parameter.
/// @input src channels=any
/// @param count fixed=yes
/// @gives count
OP T4 spread(T4 src, int count) {
    return narrow(widen(src.wzyx) * 2 - widen(src) / 2);
}
