package cloom;

/** What concerns the whole library. */
public final class Cloom {
    private Cloom() {}

    /** What the library has done in this process. */
    public static final class Counters {
        public final long plansMade, programsBuilt, programsLoaded, kernelsLaunched, buffersAllocated,
            buffersInUse;

        private Counters(long[] counts) {
            plansMade = counts[0];
            programsBuilt = counts[1];
            programsLoaded = counts[2];
            kernelsLaunched = counts[3];
            buffersAllocated = counts[4];
            buffersInUse = counts[5];
        }
    }

    /** The counts as they stand now. */
    public static Counters counters() { return new Counters(Native.counters()); }

    /** The version of the library, such as "0.2.0". */
    public static String version() { return Native.text(Native.version()); }

    /** The least size from {@code vecsize} on at which {@code dft} is fast. */
    public static int getOptimalDftSize(int vecsize) { return Native.optimalDftSize(vecsize); }

    /** Computes images of one device together, so that they share kernels, and waits for them. */
    public static void evaluate(Image... images) { Native.evaluate(images); }
}
