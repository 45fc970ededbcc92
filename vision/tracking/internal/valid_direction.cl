/// Keeps the angle of a slope that is not flat, where the history's range lies between two bounds.
/// @internal
/// @param flat
/// @param least
/// @param most
OP uchar valid_direction(float dx, float dy, float angle, float earliest, float latest, float flat,
                         float least, float most, float* orientation) {
    const bool is_valid =
        (fabs(dx) >= flat || fabs(dy) >= flat) && latest - earliest >= least && latest - earliest <= most;
    *orientation = is_valid ? angle : 0;
    return is_valid;
}
