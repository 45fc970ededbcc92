/// The next motion history.
/// @internal
/// @param timestamp
/// @param earliest
OP float stamp_motion(uchar silhouette, float history, float timestamp, float earliest) {
    return silhouette != 0 ? timestamp : history < earliest ? 0 : history;
}
