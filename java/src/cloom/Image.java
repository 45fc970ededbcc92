package cloom;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * An immutable image on a device. Operators only record their work, which runs, fused, when the result is
 * read.
 *
 * <p>A buffer's rows start at its position, which does not move. The last row may end with its last sample.
 */
public final class Image extends Handle {
    /** The weights of the colours in luma. */
    public enum YuvMatrix { BT601, BT709 }

    /** Luma spans 16 to 235, as in video, or 0 to 255, as in Android's camera. */
    public enum YuvRange { LIMITED, FULL }

    Image(long id) { super(id); }

    static List<Image> listOf(long[] ids) {
        List<Image> images = new ArrayList<>();
        for (long id : ids) images.add(new Image(id));
        return images;
    }

    /** Copies rows with no gap to the default device. A direct buffer is the fastest. */
    public static Image copyOf(ByteBuffer rows, Type type, int width, int height, int channels) {
        return copyOf(rows, type, width, height, channels, 0, Device.getDefault());
    }

    /** The same for rows that start {@code rowStride} bytes apart. */
    public static Image copyOf(
        ByteBuffer rows, Type type, int width, int height, int channels, int rowStride, Device device) {
        checkRoom(rows, (double) width * channels * type.bytes, height, rowStride);
        if (!rows.isDirect() && !rows.hasArray()) {
            ByteBuffer open = ByteBuffer.allocate(rows.remaining());
            open.duplicate().put(rows.duplicate());
            rows = open;
        }
        return new Image(Native.upload(
            holder(rows), offset(rows), type.ordinal(), width, height, channels, rowStride, device.index));
    }

    /** A camera's YUV_420_888 frame as RGB, on the default device. The conversion fuses with what follows. */
    public static Image fromYuv420888(int width, int height, ByteBuffer y, int yRowStride, ByteBuffer u,
        ByteBuffer v, int uvRowStride, int uvPixelStride) {
        return fromYuv420888(width, height, y, yRowStride, u, v, uvRowStride, uvPixelStride, YuvMatrix.BT601,
            YuvRange.FULL, Device.getDefault());
    }

    /** The same for any frame, such as a decoder's. */
    public static Image fromYuv420888(int width, int height, ByteBuffer y, int yRowStride, ByteBuffer u,
        ByteBuffer v, int uvRowStride, int uvPixelStride, YuvMatrix matrix, YuvRange range, Device device) {
        int span = (width - 1) / 2 * uvPixelStride + 1, rows = (height + 1) / 2;
        try (Operator convert = Operator.builtin("from_yuv_planes");
            Image luma = copyOf(y, Type.U8, width, height, 1, yRowStride, device);
            Image blue = copyOf(u, Type.U8, span, rows, 1, uvRowStride, device);
            Image red = copyOf(v, Type.U8, span, rows, 1, uvRowStride, device)) {
            return convert.apply(luma, blue, red, uvPixelStride, matrix, range);
        }
    }

    /** The type of its samples. */
    public Type getType() { return Type.values()[fact(0)]; }

    /** The pixels in a row. */
    public int getWidth() { return fact(1); }

    /** The rows of one image. */
    public int getHeight() { return fact(2); }

    /** The samples in a pixel, from 1 to 4. */
    public int getChannels() { return fact(3); }

    /** The images of a batch, and the planes of an NCHW tensor, follow each other as further rows. */
    public int getBatch() { return fact(4); }

    /** The device that it lies on. */
    public Device getDevice() { return new Device(fact(5)); }

    /** Computes the image if need be, and copies it to rows with no gap. */
    public void read(ByteBuffer rows) { read(rows, 0); }

    /** The same for rows that start {@code rowStride} bytes apart. */
    public void read(ByteBuffer rows, int rowStride) {
        if (rows.isReadOnly()) throw new UsageException("the buffer is read-only");
        checkRoom(rows, rowBytes(), (double) getHeight() * getBatch(), rowStride);
        Native.download(this, holder(rows), offset(rows), rowStride);
    }

    /** A new buffer with all samples, in the machine's byte order. */
    public ByteBuffer toBuffer() {
        ByteBuffer rows = ByteBuffer.allocate((int) (rowBytes() * getHeight() * getBatch()));
        read(rows);
        return rows.order(ByteOrder.nativeOrder());
    }

    private int fact(int index) { return (int) Native.describeImage(this)[index]; }

    private double rowBytes() { return (double) getWidth() * getChannels() * getType().bytes; }

    /** In doubles, which cannot wrap around. */
    private static void checkRoom(ByteBuffer buffer, double rowBytes, double rows, int rowStride) {
        if (rowStride < 0)
            throw new UsageException("the row stride is " + rowStride + ", but cannot be negative");
        double needed = (rows - 1) * Math.max(rowBytes, rowStride) + rowBytes;
        if (needed > buffer.remaining())
            throw new UsageException("the rows take " + (long) needed + " bytes, but the buffer has "
                + buffer.remaining() + " left");
    }

    private static Object holder(ByteBuffer buffer) { return buffer.isDirect() ? buffer : buffer.array(); }

    private static int offset(ByteBuffer buffer) {
        return buffer.position() + (buffer.isDirect() ? 0 : buffer.arrayOffset());
    }
}
