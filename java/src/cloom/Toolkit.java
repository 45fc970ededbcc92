package cloom;

import java.nio.IntBuffer;
import java.util.Arrays;

/**
 * The functions of RenderScript's replacement toolkit, with its parameters, on the default device.
 *
 * <p>Pixels are bytes in rows with no gap, and a vector size of 3 is padded to 4. With a restriction, the
 * result is 0 outside it.
 */
public final class Toolkit {
    private static final Operator.Named REPLICATE = Operator.named("border", "replicate");

    private Toolkit() {}

    /** A matrix for {@link #colorMatrix} that changes nothing. */
    public static float[] getIdentityMatrix() {
        return new float[] {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    }

    /** A matrix for {@link #colorMatrix} that gives gray. */
    public static float[] getGreyScaleColorMatrix() {
        return colours(.299f, .299f, .299f, .587f, .587f, .587f, .114f, .114f, .114f);
    }

    /** A matrix for {@link #colorMatrix} from RGB to YUV. */
    public static float[] getRgbToYuvMatrix() {
        return colours(.299f, -.14713f, .615f, .587f, -.28886f, -.51499f, .114f, .436f, -.10001f);
    }

    /** A matrix for {@link #colorMatrix} from YUV to RGB. */
    public static float[] getYuvToRgbMatrix() {
        return colours(1, 1, 1, 0, -.39465f, 2.03211f, 1.13983f, -.5806f, 0);
    }

    public static void blend(BlendingMode mode, byte[] sourceArray, byte[] destArray, int sizeX, int sizeY) {
        blend(mode, sourceArray, destArray, sizeX, sizeY, null);
    }

    /** Blends RGBA pixels into the destination. */
    public static void blend(
        BlendingMode mode, byte[] sourceArray, byte[] destArray, int sizeX, int sizeY, Range2d restriction) {
        try (Steps steps = new Steps()) {
            Image source = steps.upload(sourceArray, 4, sizeX, sizeY),
                  dest = steps.upload(destArray, 4, sizeX, sizeY);
            steps.readInto(destArray, steps.run("blend.cl", source, dest, mode), restriction);
        }
    }

    public static byte[] blur(byte[] inputArray, int vectorSize, int sizeX, int sizeY) {
        return blur(inputArray, vectorSize, sizeX, sizeY, 5);
    }

    public static byte[] blur(byte[] inputArray, int vectorSize, int sizeX, int sizeY, int radius) {
        return blur(inputArray, vectorSize, sizeX, sizeY, radius, null);
    }

    /** A Gaussian blur of 1 or 4 channels, with a radius from 1 to 25. */
    public static byte[] blur(
        byte[] inputArray, int vectorSize, int sizeX, int sizeY, int radius, Range2d restriction) {
        require(vectorSize == 1 || vectorSize == 4, "blur: vectorSize must be 1 or 4, but is " + vectorSize);
        require(radius >= 1 && radius <= 25, "blur: radius must be from 1 to 25, but is " + radius);
        try (Steps steps = new Steps()) {
            // In floats: the weights for bytes have too few bits for a wide bell.
            Image real = steps.run("convert", steps.upload(inputArray, vectorSize, sizeX, sizeY), Type.F32);
            Image soft = steps.run("gaussian_blur", real, 2 * radius + 1, 0.4 * radius + 0.6, REPLICATE);
            return steps.read(steps.run("convert", soft, Type.U8), restriction);
        }
    }

    public static byte[] colorMatrix(
        byte[] inputArray, int inputVectorSize, int sizeX, int sizeY, int outputVectorSize, float[] matrix) {
        return colorMatrix(inputArray, inputVectorSize, sizeX, sizeY, outputVectorSize, matrix, new float[4]);
    }

    public static byte[] colorMatrix(byte[] inputArray, int inputVectorSize, int sizeX, int sizeY,
        int outputVectorSize, float[] matrix, float[] addVector) {
        return colorMatrix(
            inputArray, inputVectorSize, sizeX, sizeY, outputVectorSize, matrix, addVector, null);
    }

    /**
     * Each run of four in the matrix belongs to one input channel. {@code addVector} is on a scale of 0
     * to 1.
     */
    public static byte[] colorMatrix(byte[] inputArray, int inputVectorSize, int sizeX, int sizeY,
        int outputVectorSize, float[] matrix, float[] addVector, Range2d restriction) {
        require(outputVectorSize >= 1 && outputVectorSize <= 4,
            "colorMatrix: outputVectorSize must be from 1 to 4, but is " + outputVectorSize);
        require(matrix.length == 16 && addVector.length == 4,
            "colorMatrix: matrix must have 16 numbers, and addVector 4");
        try (Steps steps = new Steps()) {
            Image input = steps.upload(inputArray, inputVectorSize, sizeX, sizeY);
            float[][] rows = new float[Steps.padded(outputVectorSize)][input.getChannels() + 1];
            for (int to = 0; to < outputVectorSize; ++to) {
                for (int from = 0; from < inputVectorSize; ++from) rows[to][from] = matrix[4 * from + to];
                rows[to][input.getChannels()] = 255 * addVector[to];
            }
            return steps.read(steps.run("transform", input, rows), restriction);
        }
    }

    public static byte[] convolve(
        byte[] inputArray, int vectorSize, int sizeX, int sizeY, float[] coefficients) {
        return convolve(inputArray, vectorSize, sizeX, sizeY, coefficients, null);
    }

    /** Weighs each window of 3x3 or 5x5, with the coefficients in rows. */
    public static byte[] convolve(
        byte[] inputArray, int vectorSize, int sizeX, int sizeY, float[] coefficients, Range2d restriction) {
        require(coefficients.length == 9 || coefficients.length == 25,
            "convolve: there must be 9 or 25 coefficients, but there are " + coefficients.length);
        int side = coefficients.length == 9 ? 3 : 5;
        float[][] rows = new float[side][];
        for (int y = 0; y < side; ++y) rows[y] = Arrays.copyOfRange(coefficients, y * side, (y + 1) * side);
        try (Steps steps = new Steps()) {
            return steps.read(
                steps.run("filter_2d", steps.upload(inputArray, vectorSize, sizeX, sizeY), rows, REPLICATE),
                restriction);
        }
    }

    public static int[] histogram(byte[] inputArray, int vectorSize, int sizeX, int sizeY) {
        return histogram(inputArray, vectorSize, sizeX, sizeY, null);
    }

    /** For each of 256 levels, a count for each channel, padded as a pixel is. */
    public static int[] histogram(
        byte[] inputArray, int vectorSize, int sizeX, int sizeY, Range2d restriction) {
        try (Steps steps = new Steps()) {
            Image part = steps.part(steps.upload(inputArray, vectorSize, sizeX, sizeY), restriction);
            int[] counts = ints(steps.run("histogram.cl", part));
            for (int padding = 3; vectorSize == 3 && padding < counts.length; padding += 4)
                counts[padding] = 0;
            return counts;
        }
    }

    public static int[] histogramDot(byte[] inputArray, int vectorSize, int sizeX, int sizeY) {
        return histogramDot(inputArray, vectorSize, sizeX, sizeY, null);
    }

    public static int[] histogramDot(
        byte[] inputArray, int vectorSize, int sizeX, int sizeY, float[] coefficients) {
        return histogramDot(inputArray, vectorSize, sizeX, sizeY, coefficients, null);
    }

    /** Counts a weighted sum of the channels. With null for the weights, it is the luma. */
    public static int[] histogramDot(
        byte[] inputArray, int vectorSize, int sizeX, int sizeY, float[] coefficients, Range2d restriction) {
        require(coefficients == null || coefficients.length == vectorSize,
            "histogramDot: there must be a coefficient for each channel");
        float[] given = coefficients != null ? coefficients : new float[] {.299f, .587f, .114f, 0};
        int[] weights = new int[4];
        float sum = 0;
        for (int i = 0; i < Math.min(vectorSize, 4); ++i) {
            require(given[i] >= 0, "histogramDot: no coefficient may be negative");
            weights[i] = Math.round(256 * given[i]);
            sum += given[i];
        }
        require(sum <= 1, "histogramDot: the coefficients may add up to 1, but add up to " + sum);
        try (Steps steps = new Steps()) {
            Image part = steps.part(steps.upload(inputArray, vectorSize, sizeX, sizeY), restriction);
            return ints(steps.run("histogram.cl", steps.run("dot.cl", part, weights)));
        }
    }

    public static byte[] lut(byte[] inputArray, int sizeX, int sizeY, LookupTable table) {
        return lut(inputArray, sizeX, sizeY, table, null);
    }

    /** Replaces each sample of RGBA pixels by its entry in its channel's table. */
    public static byte[] lut(
        byte[] inputArray, int sizeX, int sizeY, LookupTable table, Range2d restriction) {
        byte[][] tables = {table.red, table.green, table.blue, table.alpha};
        for (byte[] each : tables) require(each.length == 256, "lut: each table must have 256 entries");
        byte[] entries = new byte[1024];
        for (int i = 0; i < entries.length; ++i) entries[i] = tables[i % 4][i / 4];
        try (Steps steps = new Steps()) {
            return steps.read(
                steps.run("lut", steps.upload(inputArray, 4, sizeX, sizeY), steps.upload(entries, 4, 256, 1)),
                restriction);
        }
    }

    public static byte[] lut3d(byte[] inputArray, int sizeX, int sizeY, Rgba3dArray cube) {
        return lut3d(inputArray, sizeX, sizeY, cube, null);
    }

    /** Looks each colour up in a cube of 2 to 256 entries a side. Alpha is kept. */
    public static byte[] lut3d(
        byte[] inputArray, int sizeX, int sizeY, Rgba3dArray cube, Range2d restriction) {
        for (int side : new int[] {cube.sizeX, cube.sizeY, cube.sizeZ})
            require(side >= 2 && side <= 256,
                "lut3d: each side of the cube must be from 2 to 256, but one is " + side);
        try (Steps steps = new Steps()) {
            Image entries = steps.upload(cube.values, 4, cube.sizeX, cube.sizeY * cube.sizeZ);
            return steps.read(steps.run("cube.cl", steps.upload(inputArray, 4, sizeX, sizeY), entries,
                                  cube.sizeX, cube.sizeY, cube.sizeZ),
                restriction);
        }
    }

    public static byte[] resize(
        byte[] inputArray, int vectorSize, int inputSizeX, int inputSizeY, int outputSizeX, int outputSizeY) {
        return resize(inputArray, vectorSize, inputSizeX, inputSizeY, outputSizeX, outputSizeY, null);
    }

    /** Resizes with Catmull-Rom's cubic. The restriction is of the output. */
    public static byte[] resize(byte[] inputArray, int vectorSize, int inputSizeX, int inputSizeY,
        int outputSizeX, int outputSizeY, Range2d restriction) {
        try (Steps steps = new Steps()) {
            Image input = steps.upload(inputArray, vectorSize, inputSizeX, inputSizeY);
            return steps.read(steps.run("resize.cl", input, new int[] {outputSizeX, outputSizeY},
                                  (double) inputSizeX / outputSizeX, (double) inputSizeY / outputSizeY),
                restriction);
        }
    }

    /** A frame of even size and limited range, as RGBA. */
    public static byte[] yuvToRgb(byte[] inputArray, int sizeX, int sizeY, YuvFormat format) {
        require(sizeX % 2 == 0 && sizeY % 2 == 0,
            "yuvToRgb: the size must be even, but is " + sizeX + "x" + sizeY);
        boolean isPlanar = format == YuvFormat.YV12;
        int stride = isPlanar ? (sizeX + 15) / 16 * 16 : sizeX;
        int chromaStride = isPlanar ? (stride / 2 + 15) / 16 * 16 : stride;
        long v = (long) stride * sizeY, chromaBytes = (long) chromaStride * sizeY / 2;
        long u = v + (isPlanar ? chromaBytes : 1), end = v + (isPlanar ? 2 : 1) * chromaBytes;
        require(sizeX > 0 && sizeY > 0 && end <= inputArray.length,
            "yuvToRgb: such a frame has " + end + " bytes, but the array has " + inputArray.length);
        try (Steps steps = new Steps()) {
            Image frame = steps.upload(inputArray, 1, (int) end, 1);
            return steps.read(steps.run("yuv.cl", frame, new int[] {sizeX, sizeY}, stride, chromaStride,
                                  isPlanar ? 1 : 2, u, v),
                null);
        }
    }

    private static int[] ints(Image counts) {
        IntBuffer buffer = counts.toBuffer().asIntBuffer();
        int[] numbers = new int[buffer.remaining()];
        buffer.get(numbers);
        return numbers;
    }

    private static float[] colours(float... weights) {
        float[] matrix = getIdentityMatrix();
        for (int i = 0; i < 9; ++i) matrix[i / 3 * 4 + i % 3] = weights[i];
        return matrix;
    }

    private static void require(boolean holds, String message) {
        if (!holds) throw new UsageException(message);
    }
}
