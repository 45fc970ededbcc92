/// The least sample of a window.
/// @window src radius=reach is=min border=wrap
/// @param reach
OP T darkest(Window src, Size reach) {
    T least = T_MAX;
    for (int y = -reach.height; y <= reach.height; ++y)
        for (int x = -reach.width; x <= reach.width; ++x) least = min(least, at(src, x, y));
    return least;
}
