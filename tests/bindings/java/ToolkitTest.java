import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import cloom.*;
import java.util.Random;
import org.junit.Test;

/** Each function against its definition, whole and with a restriction. */
public class ToolkitTest {
    private static final int WIDTH = 38, HEIGHT = 22;
    private static final Range2d PART = new Range2d(3, 20, 5, 9);

    private interface Formula {
        double at(int x, int y, int channel);
    }

    private static final class Picture {
        final int size, step;
        final byte[] bytes;

        Picture(int size, int seed) {
            this.size = size;
            step = size == 3 ? 4 : size;
            bytes = noise(WIDTH * HEIGHT * step, seed);
        }

        int at(int x, int y, int channel) {
            return bytes[(clamp(y, HEIGHT - 1) * WIDTH + clamp(x, WIDTH - 1)) * step + channel] & 255;
        }
    }

    static byte[] noise(int count, int seed) {
        byte[] bytes = new byte[count];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    static int clamp(double value, int highest) {
        return (int) Math.max(0, Math.min(highest, Math.round(value)));
    }

    private static boolean isIn(Range2d range, int x, int y) {
        return range == null || (x >= range.startX && x < range.endX && y >= range.startY && y < range.endY);
    }

    private static void check(
        byte[] result, int width, int height, int size, Range2d range, Formula formula) {
        int step = size == 3 ? 4 : size;
        assertEquals(width * height * step, result.length);
        for (int i = 0; i < result.length; ++i) {
            int x = i / step % width, y = i / step / width;
            if (i % step < size)
                assertEquals(x + ", " + y, isIn(range, x, y) ? clamp(formula.at(x, y, i % step), 255) : 0,
                    result[i] & 255, 1);
        }
    }

    private static int blended(BlendingMode mode, int s, int d, int sa, int da, boolean isAlpha) {
        int[] byMode = {0, s, d, s + d * (255 - sa) / 256, d + s * (255 - da) / 256, s * da / 256,
            d * sa / 256, s * (255 - da) / 256, d * (255 - sa) / 256,
            isAlpha ? da : (s * da + d * (255 - sa)) / 256, isAlpha ? sa : (d * sa + s * (255 - da)) / 256,
            s ^ d, s * d / 256, d + s, d - s};
        return byMode[mode.ordinal()];
    }

    @Test
    public void blend() {
        Picture s = new Picture(4, 1), d = new Picture(4, 2);
        for (BlendingMode mode : BlendingMode.values()) {
            Range2d range = mode == BlendingMode.SRC ? PART : null;
            byte[] result = d.bytes.clone();
            Toolkit.blend(mode, s.bytes, result, WIDTH, HEIGHT, range);
            check(result, WIDTH, HEIGHT, 4, null,
                (x, y, c)
                    -> isIn(range, x, y)
                    ? blended(mode, s.at(x, y, c), d.at(x, y, c), s.at(x, y, 3), d.at(x, y, 3), c == 3)
                    : d.at(x, y, c));
        }
    }

    @Test
    public void blur() {
        for (int radius : new int[] {1, 5, 25}) {
            Picture in = new Picture(radius == 5 ? 4 : 1, radius);
            Range2d range = radius == 1 ? PART : null;
            byte[] result = radius == 5 ? Toolkit.blur(in.bytes, 4, WIDTH, HEIGHT)
                                        : Toolkit.blur(in.bytes, 1, WIDTH, HEIGHT, radius, range);
            check(result, WIDTH, HEIGHT, in.size, range, (x, y, c) -> {
                double sum = 0, total = 0, sigma = 0.4 * radius + 0.6;
                for (int dy = -radius; dy <= radius; ++dy) {
                    for (int dx = -radius; dx <= radius; ++dx) {
                        double weight = Math.exp(-(dx * dx + dy * dy) / (2 * sigma * sigma));
                        sum += weight * in.at(x + dx, y + dy, c);
                        total += weight;
                    }
                }
                return sum / total;
            });
        }
    }

    @Test
    public void colorMatrix() {
        float[] matrix = Toolkit.getRgbToYuvMatrix(), add = {0, 0.5f, 0.5f, -0.1f};
        for (int[] sizes : new int[][] {{4, 4}, {3, 1}, {1, 3}, {2, 2}}) {
            Picture in = new Picture(sizes[0], 3);
            Range2d range = sizes[0] == 2 ? PART : null;
            check(Toolkit.colorMatrix(in.bytes, in.size, WIDTH, HEIGHT, sizes[1], matrix, add, range), WIDTH,
                HEIGHT, sizes[1], range, (x, y, c) -> {
                    double sum = 255 * add[c];
                    for (int i = 0; i < in.size; ++i) sum += matrix[4 * i + c] * in.at(x, y, i);
                    return sum;
                });
        }
        Picture in = new Picture(4, 4);
        check(Toolkit.colorMatrix(in.bytes, 4, WIDTH, HEIGHT, 4, Toolkit.getGreyScaleColorMatrix()), WIDTH,
            HEIGHT, 4, null,
            (x, y, c)
                -> c == 3 ? in.at(x, y, 3)
                          : 0.299 * in.at(x, y, 0) + 0.587 * in.at(x, y, 1) + 0.114 * in.at(x, y, 2));
    }

    @Test
    public void theYuvMatricesUndoEachOther() {
        float[] there = Toolkit.getRgbToYuvMatrix(), back = Toolkit.getYuvToRgbMatrix(), both = new float[16];
        for (int i = 0; i < 64; ++i) both[i / 4] += there[i / 16 * 4 + i % 4] * back[i % 4 * 4 + i / 4 % 4];
        assertArrayEquals(Toolkit.getIdentityMatrix(), both, 1e-4f);
    }

    @Test
    public void convolve() {
        for (int size = 1; size <= 4; ++size) {
            Picture in = new Picture(size, size);
            int side = size % 2 == 0 ? 5 : 3;
            Range2d range = size == 1 ? PART : null;
            float[] weights = new float[side * side];
            for (int i = 0; i < weights.length; ++i) weights[i] = (i * 7 % 11 - 3) / (2f * weights.length);
            check(Toolkit.convolve(in.bytes, size, WIDTH, HEIGHT, weights, range), WIDTH, HEIGHT, size, range,
                (x, y, c) -> {
                    double sum = 0;
                    for (int i = 0; i < weights.length; ++i)
                        sum += weights[i] * in.at(x + i % side - side / 2, y + i / side - side / 2, c);
                    return sum;
                });
        }
    }

    @Test
    public void histograms() {
        for (int size = 1; size <= 4; ++size) {
            Picture in = new Picture(size, size);
            Range2d range = size == 2 ? PART : null;
            float[] given = size == 2 ? new float[] {0.25f, 0.5f} : null;
            int[] weights = size == 2 ? new int[] {64, 128} : new int[] {77, 150, 29, 0};
            int[] counts = new int[256 * in.step], dots = new int[256];
            for (int i = 0; i < WIDTH * HEIGHT; ++i) {
                if (!isIn(range, i % WIDTH, i / WIDTH)) continue;
                int dot = 127;
                for (int c = 0; c < size; ++c) {
                    ++counts[in.at(i % WIDTH, i / WIDTH, c) * in.step + c];
                    dot += weights[c] * in.at(i % WIDTH, i / WIDTH, c);
                }
                ++dots[dot / 256];
            }
            assertArrayEquals(counts, Toolkit.histogram(in.bytes, size, WIDTH, HEIGHT, range));
            assertArrayEquals(dots, Toolkit.histogramDot(in.bytes, size, WIDTH, HEIGHT, given, range));
        }
    }

    @Test
    public void lut() {
        Picture in = new Picture(4, 5);
        LookupTable table = new LookupTable();
        table.red = noise(256, 1);
        table.blue = noise(256, 2);
        check(Toolkit.lut(in.bytes, WIDTH, HEIGHT, table, PART), WIDTH, HEIGHT, 4, PART,
            (x, y,
                c) -> c % 2 == 1 ? in.at(x, y, c) : (c == 0 ? table.red : table.blue)[in.at(x, y, c)] & 255);
    }

    @Test
    public void lut3d() {
        Picture in = new Picture(4, 6);
        int[] sides = {2, 7, 4};
        byte[] cube = noise(2 * 7 * 4 * 4, 7);
        check(Toolkit.lut3d(in.bytes, WIDTH, HEIGHT, new Rgba3dArray(cube, 2, 7, 4)), WIDTH, HEIGHT, 4, null,
            (x, y, c) -> {
                double sum = 0;
                for (int i = 0; i < cube.length / 4; ++i) {
                    int[] node = {i % 2, i / 2 % 7, i / 14};
                    double weight = 1;
                    for (int axis = 0; axis < 3; ++axis)
                        weight *= Math.max(
                            0, 1 - Math.abs(in.at(x, y, axis) / 255.0 * (sides[axis] - 1) - node[axis]));
                    sum += weight * (cube[4 * i + c] & 255);
                }
                return c == 3 ? in.at(x, y, 3) : sum;
            });
    }

    private static double cubic(double place, java.util.function.IntToDoubleFunction sample) {
        int i = (int) Math.floor(place);
        double t = place - i, a = sample.applyAsDouble(i - 1), b = sample.applyAsDouble(i),
               c = sample.applyAsDouble(i + 1), d = sample.applyAsDouble(i + 2);
        return b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
    }

    @Test
    public void resize() {
        for (int size = 1; size <= 4; ++size) {
            Picture in = new Picture(size, size);
            int width = 21 * size, height = 50 / size;
            Range2d range = size == 2 ? PART : null;
            check(Toolkit.resize(in.bytes, size, WIDTH, HEIGHT, width, height, range), width, height, size,
                range,
                (x, y, c)
                    -> cubic((y + 0.5) * HEIGHT / height - 0.5,
                        row -> cubic((x + 0.5) * WIDTH / width - 0.5, column -> in.at(column, row, c))));
        }
    }

    @Test
    public void yuvToRgb() {
        for (YuvFormat format : YuvFormat.values()) {
            boolean isPlanar = format == YuvFormat.YV12;
            int stride = isPlanar ? 48 : WIDTH;
            byte[] frame = noise(stride * HEIGHT + (isPlanar ? 32 * HEIGHT : WIDTH * HEIGHT / 2), 8);
            check(Toolkit.yuvToRgb(frame, WIDTH, HEIGHT, format), WIDTH, HEIGHT, 4, null, (x, y, c) -> {
                int place = stride * HEIGHT + (isPlanar ? y / 2 * 32 + x / 2 : y / 2 * WIDTH + x / 2 * 2);
                int v = (frame[place] & 255) - 128,
                    u = (frame[place + (isPlanar ? 16 * HEIGHT : 1)] & 255) - 128;
                int luma = 298 * ((frame[y * stride + x] & 255) - 16);
                return new int[] {luma + 409 * v, luma - 100 * u - 208 * v, luma + 516 * u, 255 * 256}[c]
                    / 256.0;
            });
        }
    }

    @Test
    public void mistakesNameTheirCause() {
        byte[] few = new byte[16];
        refuses("radius must be from 1 to 25", () -> Toolkit.blur(few, 1, 4, 4, 26));
        refuses("take 64 bytes, but the buffer has 16", () -> Toolkit.blur(few, 4, 4, 4));
        refuses("do not fit an image of 4x4", () -> Toolkit.histogram(few, 1, 4, 4, PART));
        refuses("may add up to 1", () -> Toolkit.histogramDot(few, 1, 4, 4, new float[] {2}));
        refuses("must be even", () -> Toolkit.yuvToRgb(few, 3, 2, YuvFormat.NV21));
        refuses("has 96 bytes", () -> Toolkit.yuvToRgb(few, 8, 8, YuvFormat.NV21));
    }

    static void refuses(String words, Runnable action) {
        String message = assertThrows(UsageException.class, action::run).getMessage();
        assertTrue(message, message.contains(words));
    }
}
