/// The median of a window: the sample with at most four below it, and at most four above.
/// @window src radius=1 is=median
OP T middle(Window src) {
    for (int i = 0; i < 9; ++i) {
        const T candidate = at(src, i % 3 - 1, i / 3 - 1);
        int below = 0, above = 0;
        for (int j = 0; j < 9; ++j) {
            below += at(src, j % 3 - 1, j / 3 - 1) < candidate;
            above += at(src, j % 3 - 1, j / 3 - 1) > candidate;
        }
        if (below <= 4 && above <= 4) return candidate;
    }
    return 0;
}
