import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import cloom.*;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.stream.IntStream;
import org.junit.Test;

public class BindingTest {
    private static Image row(int... levels) {
        ByteBuffer bytes = ByteBuffer.allocateDirect(levels.length);
        for (int level : levels) bytes.put((byte) level);
        bytes.flip();
        return Image.copyOf(bytes, Type.U8, levels.length, 1, 1);
    }

    private static void holds(Image image, int... levels) {
        byte[] bytes = image.toBuffer().array();
        assertArrayEquals(levels, IntStream.range(0, bytes.length).map(i -> bytes[i] & 255).toArray());
    }

    @Test
    public void devices() {
        Device best = Device.getDefault();
        assertTrue(Device.all().contains(best));
        assertEquals(best.getType(), Device.select(best.getType()).getType());
        assertTrue(best.getVersion().startsWith("OpenCL "));
        assertTrue(best.getExtensions().stream().allMatch(name -> name.startsWith("cl")));
        assertTrue(assertThrows(CloomException.class, () -> Device.select("算盘😀"))
                .getMessage()
                .startsWith("no device matches '算盘😀'"));
    }

    /** As on most phones, U and V overlap, and each plane ends with its last sample. */
    @Test
    public void aCameraPreviewIsOneKernelAndAllocatesNothing() {
        int width = 1280, height = 720, stride = 1344;
        ByteBuffer y = ByteBuffer.allocateDirect(719 * stride + width),
                   chroma = ByteBuffer.allocateDirect(359 * stride + width);
        y.duplicate().put(ToolkitTest.noise(y.capacity(), 1));
        chroma.duplicate().put(ToolkitTest.noise(chroma.capacity(), 2));
        ByteBuffer v = chroma.slice(0, chroma.capacity() - 1).asReadOnlyBuffer(),
                   u = chroma.slice(1, chroma.capacity() - 1);
        ByteBuffer screen = ByteBuffer.allocateDirect(width * height * 4);
        Cloom.Counters before = null;
        try (Pipeline preview = new Pipeline("cvt_color(rgb2rgba) | laplacian")) {
            for (int frame = 0; frame <= 20; ++frame) {
                try (Image rgb = Image.fromYuv420888(width, height, y, stride, u, v, stride, 2);
                    Image edges = preview.apply(rgb)) {
                    edges.read(screen);
                }
                if (frame == 0) before = Cloom.counters();
            }
        }
        assertEquals(before.kernelsLaunched + 20, Cloom.counters().kernelsLaunched);
        assertEquals(before.buffersAllocated, Cloom.counters().buffersAllocated);

        for (int i = 0; i < width * height * 4; i += 37) {
            int sum = 0;
            for (int[] tap : new int[][] {{0, 0, -4}, {-1, 0, 1}, {1, 0, 1}, {0, -1, 1}, {0, 1, 1}}) {
                int column = reflect(i / 4 % width + tap[0], width),
                    line = reflect(i / 4 / width + tap[1], height);
                int place = line / 2 * stride + column / 2 * 2, blue = (u.get(place) & 255) - 128,
                    red = (v.get(place) & 255) - 128;
                double[] colours = {1.402 * red, -0.344136 * blue - 0.714136 * red, 1.772 * blue, 255};
                sum +=
                    tap[2] * ToolkitTest.clamp((y.get(line * stride + column) & 255) + colours[i % 4], 255);
            }
            // A tie in the rounding of the centre counts four times.
            assertEquals(ToolkitTest.clamp(sum, 255), screen.get(i) & 255, 4);
        }
    }

    private static int reflect(int index, int size) {
        return size - 1 - Math.abs(size - 1 - Math.abs(index));
    }

    @Test
    public void buffersKeepTheirPositionAndTheirGaps() {
        ByteBuffer source = ByteBuffer.wrap(new byte[] {9, 1, 2, 9, 3, 4}, 1, 5).asReadOnlyBuffer();
        byte[] target = {7, 7, 7, 7, 7, 7, 7, 7};
        Image image = Image.copyOf(source, Type.U8, 2, 2, 1, 3, Device.getDefault());
        image.read(ByteBuffer.wrap(target, 2, 6).slice(), 4);
        assertArrayEquals(new byte[] {7, 7, 1, 2, 7, 7, 3, 4}, target);
        assertEquals(1, source.position());
        ToolkitTest.refuses(
            "take 4 bytes, but the buffer has 3", () -> image.read(ByteBuffer.allocateDirect(3)));
        ToolkitTest.refuses("read-only", () -> image.read(source));
        ToolkitTest.refuses("row stride is 1", () -> image.read(ByteBuffer.allocate(9), 1));
        ToolkitTest.refuses("-1x2", () -> Image.copyOf(source, Type.U8, -1, 2, 1));
    }

    @Test
    public void operatorsAndPipelines() {
        Operator lift = Operator.fromSource(
            "/// @param by default=1\nOP uchar lift(uchar v, int by) { return narrow(v + by); }");
        holds(lift.apply(row(1, 250), Operator.named("by", 10)), 11, 255);
        holds(new Pipeline("lift | negate", lift).apply(row(1, 250)), 253, 4);
        holds(Operator.builtin("filter_2d").apply(row(1, 2, 4), new double[][] {{0, 1, 1}}), 3, 6, 6);
        assertEquals(2.5f, Operator.builtin("convert").apply(row(5), Type.F32, 0.5).toBuffer().getFloat(), 0);
        Image line = Operator.builtin("convert").apply(row(3, 4), Type.F32);
        assertEquals(7f, Operator.builtin("dft").apply(line).toBuffer().getFloat(), 0);
        Image square = Operator.builtin("gemm").apply(line, line, Operator.named("transpose_b", true));
        assertEquals(25f, square.toBuffer().getFloat(), 0);
        Pipeline tripled = new Pipeline("multiply(3) | negate | multiply(2)");
        tripled.warm(java.util.Collections.singletonMap("in", row(1, 2)));
        long built = Cloom.counters().programsBuilt;
        holds(tripled.apply(row(80)), 30);
        assertEquals(built, Cloom.counters().programsBuilt);
        assertEquals(1024, Cloom.getOptimalDftSize(1009));
        assertEquals(2, Operator.builtin("min_max").applyAll(row(5)).size());

        Pipeline trail = new Pipeline("dark = negate; in | add(previous)");
        Pipeline.Results first = trail.apply(Collections.singletonMap("in", row(3)));
        holds(first.named("dark"), 252);
        holds(trail.apply(Collections.singletonMap("in", row(1)), first).outputs().get(0), 7);
        holds(new Pipeline("b | negate", Arrays.asList("b"))
                  .apply(Collections.singletonMap("b", row(1)))
                  .outputs()
                  .get(0),
            254);

        ToolkitTest.refuses("did you mean 'negate'?", () -> new Pipeline("negat"));
        ToolkitTest.refuses("names no result 'light'", () -> first.named("light"));
        ToolkitTest.refuses("one length", () -> lift.apply(row(1), new int[][] {{1}, {1, 2}}));
        ToolkitTest.refuses("undeclared identifier 'w'",
            () -> Operator.fromSource("OP uchar f(uchar v) { return w; }").apply(row(1)).toBuffer());
    }

    @Test
    public void closing() {
        Pipeline negate = new Pipeline("negate");
        Image input = row(1), result = negate.apply(input);
        input.close();
        input.close();
        holds(result, 254);
        long before = Cloom.counters().buffersInUse;
        result.close();
        assertEquals(before - 1, Cloom.counters().buffersInUse);
        assertThrows(IllegalStateException.class, () -> negate.apply(input));
        assertThrows(NullPointerException.class, () -> negate.apply((Image) null));
    }

    @Test
    public void whatIsNeverClosedIsFreedAfterACollection() throws InterruptedException {
        long before = Cloom.counters().buffersInUse;
        IntStream.range(0, 200).parallel().forEach(i -> holds(row(i), i));
        for (int tries = 0; tries < 100 && Cloom.counters().buffersInUse > before; ++tries) {
            System.gc();
            Thread.sleep(20);
            row(0).close();
        }
        assertTrue(Cloom.counters().buffersInUse <= before);
    }
}
