// The commonest of 12 directions gives a first answer. The mean offset from it, of the directions within 45
// degrees, corrects that.

// A row of `rows` has the counts of the directions in one row of pixels, and then the latest time.
KERNEL void count_directions(IN(float, orientation), IN(uchar, mask), IN(float, mhi), int2 size,
                             OUT(float, rows)) {
    PLACE(13, size.y);
    float total = x < 12 ? 0 : -INFINITY;
    for (int u = 0; u < size.x; ++u) {
        const float value = x < 12 ? AT(orientation, u, y) : AT(mhi, u, y);
        if (AT(mask, u, y) != 0)
            total = x < 12 ? total + (value >= 30 * x && value < 30 * x + 30) : value > total ? value : total;
    }
    AT(rows, x, y) = total;
}

KERNEL void choose_direction(IN(float, rows), OUT(float2, start)) {
    PLACE(1, 1);
    int counts[12] = {0}, commonest = 0;
    float latest = -INFINITY;
    for (int row = 0; row < ROOM(rows); ++row) {
        for (int i = 0; i < 12; ++i) counts[i] += AT(rows, i, row);
        latest = fmax(latest, AT(rows, 12, row));
    }
    for (int i = 1; i < 12; ++i) commonest = counts[i] > counts[commonest] ? i : commonest;
    AT(start, 0, 0) = (float2)(30 * commonest, latest);
}

// The latest motion has the weight 1, and the oldest 1/255.
KERNEL void weigh_offsets(IN(float, orientation), IN(uchar, mask), IN(float, mhi), int2 size,
                          IN(float2, start), float duration, OUT(float2, sums)) {
    PLACE(size.y, 1);
    float2 sum = 0;
    for (int u = 0; u < size.x; ++u) {
        const float age = AT(start, 0, 0).y - AT(mhi, u, x), turn = AT(orientation, u, x) - AT(start, 0, 0).x;
        const float offset = turn < -180 ? turn + 360 : turn > 180 ? turn - 360 : turn;
        if (AT(mask, u, x) != 0 && age < duration && fabs(offset) < 45)
            sum += (1 - age / duration * (254.0f / 255)) * (float2)(offset, 1);
    }
    AT(sums, 0, x) = sum;
}

KERNEL void correct_direction(IN(float2, sums), IN(float2, start), OUT(float, angle)) {
    PLACE(1, 1);
    float2 sum = 0;
    for (int row = 0; row < ROOM(sums); ++row) sum += AT(sums, 0, row);
    const float found = AT(start, 0, 0).x + (sum.y > 0 ? sum.x / sum.y : 0);
    AT(angle, 0, 0) = found < 0 ? found + 360 : found >= 360 ? found - 360 : found;
}
