/// Counts in a type of its choice.
/// @reduce return by=count bins=count+1 type=i32
/// @param count
OP int classes(uchar v, int count) {
    return v % (count + 2);
}
