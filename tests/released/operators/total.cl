/// A window that reaches farther one way, and is a sum.
/// @window src before=[reach-1,0] after=[reach*2,0] is=sum
/// @param reach
OP int total(Window src, int reach) {
    int sum = 0;
    for (int x = 1 - reach; x <= 2 * reach; ++x) sum += at(src, x, 0);
    return sum;
}
