/// It reads no image, and gives a batch.
/// @size [width, width/2+1]
/// @gives 2
/// @batch images
/// @param width
/// @param images
OP ushort ramps(int width, int images, Position p) {
    return p.x + p.y * p.width + 1000 * p.channel + 5000 * p.image + p.height;
}
