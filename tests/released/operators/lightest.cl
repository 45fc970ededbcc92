/// The greatest sample under the cells that are not 0.
/// @window src radius=1 is=max weights=cells border=reflect
/// @table cells type=uchar
OP T lightest(Window src, Table cells) {
    T greatest = T_MIN;
    for (int i = 0; i < 9; ++i)
        if (at(cells, i) != 0) greatest = max(greatest, at(src, i % 3 - 1, i / 3 - 1));
    return greatest;
}
