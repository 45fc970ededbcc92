package cloom;

import java.nio.charset.StandardCharsets;
import java.util.List;

/** The library's entry points. Text crosses as UTF-8. */
final class Native {
    static {
        System.loadLibrary("cloom_jni");
        // On Android this is the app's cache folder, where built programs then stay.
        setTemporaryFolder(bytes(System.getProperty("java.io.tmpdir")));
    }

    private Native() {}

    static byte[] bytes(String text) { return text.getBytes(StandardCharsets.UTF_8); }

    static byte[][] bytes(List<String> texts) {
        byte[][] all = new byte[texts.size()][];
        for (int i = 0; i < all.length; ++i) all[i] = bytes(texts.get(i));
        return all;
    }

    static String text(byte[] bytes) { return new String(bytes, StandardCharsets.UTF_8); }

    /** The library calls this. */
    static void fail(byte[] message, boolean isMistake) {
        throw isMistake ? new UsageException(text(message)) : new CloomException(text(message));
    }

    static native void release(long id);
    static native void setTemporaryFolder(byte[] path);
    static native byte[] version();
    static native long[] counters();
    static native int optimalDftSize(int size);
    static native int countDevices();
    static native int selectDevice(byte[] selector);
    static native void setDefault(int device);
    static native byte[] describeDevice(int device);
    static native long upload(
        Object holder, int offset, int type, int width, int height, int channels, int rowStride, int device);
    static native void download(Image image, Object holder, int offset, int rowStride);
    static native long[] describeImage(Image image);
    static native void evaluate(Image[] images);
    static native long findOperator(byte[] text, boolean isSource);
    static native long[] applyOperator(Operator operator, byte[][] names, Object[] values);
    static native long parsePipeline(byte[] text, byte[][] inputs, Operator[] operators);
    static native long runPipeline(Pipeline pipeline, Image input);
    static native long applyPipeline(Pipeline pipeline, byte[][] names, Image[] images, Handle before);
    static native long[] results(Handle results, byte[] name);
}
