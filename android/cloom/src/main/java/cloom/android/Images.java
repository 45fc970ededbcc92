package cloom.android;

import android.graphics.Bitmap;
import android.graphics.ImageFormat;
import cloom.Device;
import cloom.Image;
import cloom.Type;
import java.nio.ByteBuffer;

/**
 * Android's pictures as cloom's images, and back. A bitmap's colours are premultiplied, as it stores them.
 */
public final class Images {
    private Images() {}

    /** A camera's frame as RGB. The frame may be closed at once. */
    public static Image fromFrame(android.media.Image frame) {
        if (frame.getFormat() != ImageFormat.YUV_420_888)
            throw new IllegalArgumentException("the frame must be YUV_420_888");
        android.media.Image.Plane[] planes = frame.getPlanes();
        return Image.fromYuv420888(frame.getWidth(), frame.getHeight(), planes[0].getBuffer(),
            planes[0].getRowStride(), planes[1].getBuffer(), planes[2].getBuffer(), planes[1].getRowStride(),
            planes[1].getPixelStride());
    }

    /** ARGB_8888 gives RGBA, and ALPHA_8 one channel. */
    public static Image fromBitmap(Bitmap bitmap) {
        ByteBuffer rows = ByteBuffer.allocate(bitmap.getByteCount());
        int channels = channelsOf(bitmap);
        bitmap.copyPixelsToBuffer(rows.duplicate());
        return Image.copyOf(rows, Type.U8, bitmap.getWidth(), bitmap.getHeight(), channels,
            bitmap.getRowBytes(), Device.getDefault());
    }

    /** Computes the image into a mutable bitmap of its size and channels. */
    public static void toBitmap(Image image, Bitmap bitmap) {
        if (image.getType() != Type.U8 || image.getChannels() != channelsOf(bitmap)
            || image.getWidth() != bitmap.getWidth() || image.getHeight() != bitmap.getHeight())
            throw new IllegalArgumentException("the image must be u8, with the bitmap's size and channels");
        ByteBuffer rows = ByteBuffer.allocate(bitmap.getByteCount());
        image.read(rows, bitmap.getRowBytes());
        bitmap.copyPixelsFromBuffer(rows);
    }

    private static int channelsOf(Bitmap bitmap) {
        if (bitmap.getConfig() == Bitmap.Config.ARGB_8888) return 4;
        if (bitmap.getConfig() == Bitmap.Config.ALPHA_8) return 1;
        throw new IllegalArgumentException(
            "the bitmap must be ARGB_8888 or ALPHA_8, but is " + bitmap.getConfig());
    }
}
