/// A function for each number of channels.
OP T brightest(T src) {
    return src;
}

OP T brightest(T2 src) {
    return max(src.x, src.y);
}

OP T brightest(T3 src) {
    return max(src.x, max(src.y, src.z));
}

OP T brightest(T4 src) {
    return max(max(src.x, src.w), max(src.y, src.z));
}
