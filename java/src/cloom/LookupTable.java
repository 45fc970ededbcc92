package cloom;

/** The tables of {@link Toolkit#lut}. Each starts as one that changes nothing. */
public final class LookupTable {
    public byte[] red = identity(), green = identity(), blue = identity(), alpha = identity();

    private static byte[] identity() {
        byte[] table = new byte[256];
        for (int level = 0; level < table.length; ++level) table[level] = (byte) level;
        return table;
    }
}
