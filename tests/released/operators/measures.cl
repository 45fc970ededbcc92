/// A reduction of each kind that combines.
/// @reduce return by=sum
/// @reduce least by=min
/// @reduce greatest by=max
OP int measures(T v, Position p, int* least, int* greatest) {
    *least = v + p.x;
    *greatest = v - p.y;
    return v * v;
}
