package cloom;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;

/** The images of one call of the {@link Toolkit}, which are closed together. */
final class Steps implements AutoCloseable {
    private static final Map<String, Operator> OPERATORS = new HashMap<>();

    private final List<Image> images = new ArrayList<>();

    /** A built-in, or the file of this name beside the class. */
    private static synchronized Operator operator(String name) {
        if (!OPERATORS.containsKey(name))
            OPERATORS.put(
                name, name.endsWith(".cl") ? Operator.fromSource(resource(name)) : Operator.builtin(name));
        return OPERATORS.get(name);
    }

    private static String resource(String name) {
        try (Scanner file = new Scanner(Steps.class.getResourceAsStream("/cloom/" + name), "UTF-8")) {
            return file.useDelimiter("\\A").next();
        }
    }

    /** A pixel of three channels is padded to four bytes. */
    static int padded(int vectorSize) { return vectorSize == 3 ? 4 : vectorSize; }

    private Image keep(Image image) {
        images.add(image);
        return image;
    }

    Image upload(byte[] pixels, int vectorSize, int sizeX, int sizeY) {
        return keep(Image.copyOf(ByteBuffer.wrap(pixels), Type.U8, sizeX, sizeY, padded(vectorSize)));
    }

    Image run(String name, Object... arguments) { return keep(operator(name).apply(arguments)); }

    Image part(Image image, Range2d range) {
        return range == null ? image
                             : run("crop", image, range.startX, range.startY, range.endX - range.startX,
                                   range.endY - range.startY);
    }

    /** Changes nothing outside the range. */
    void readInto(byte[] target, Image image, Range2d range) {
        Image part = part(image, range);
        int start =
            range == null ? 0 : (range.startY * image.getWidth() + range.startX) * image.getChannels();
        part.read(
            ByteBuffer.wrap(target, start, target.length - start), image.getWidth() * image.getChannels());
    }

    /** Zeros outside the range. */
    byte[] read(Image image, Range2d range) {
        byte[] pixels = new byte[(int) ((double) image.getWidth() * image.getHeight() * image.getChannels())];
        readInto(pixels, image, range);
        return pixels;
    }

    @Override
    public void close() {
        for (Image image : images) image.close();
    }
}
