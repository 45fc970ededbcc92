// The shift that a surface of phase correlation shows: the centroid of the 5x5 pixels around its peak. The
// surface wraps around, with no shift at (0, 0), but the square stops at shifts of half the image.
KERNEL void find_shift(IN(Scalar, surface), int2 size, IN(int2, peak), OUT(Scalar, shift)) {
    const int2 middle = size / 2, place = (AT(peak, 0, 0) + middle) % size;
    Scalar total = 0, across = 0, down = 0;
    for (int y = max(place.y - 2, 0); y <= min(place.y + 2, size.y - 1); ++y) {
        for (int x = max(place.x - 2, 0); x <= min(place.x + 2, size.x - 1); ++x) {
            const Scalar weight =
                AT(surface, (x + size.x - middle.x) % size.x, (y + size.y - middle.y) % size.y);
            total += weight;
            across += (x - place.x) * weight;
            down += (y - place.y) * weight;
        }
    }
    AT(shift, 0, 0) = middle.x - place.x - (total != 0 ? across / total : 0);
    AT(shift, 1, 0) = middle.y - place.y - (total != 0 ? down / total : 0);
    AT(shift, 2, 0) = total;
}
