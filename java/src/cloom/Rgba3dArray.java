package cloom;

/**
 * The cube of {@link Toolkit#lut3d}: RGBA entries, with red along x, which varies fastest, and blue along z.
 */
public final class Rgba3dArray {
    public final byte[] values;
    public final int sizeX, sizeY, sizeZ;

    /** From four bytes for each entry, and the number of entries along each axis. */
    public Rgba3dArray(byte[] values, int sizeX, int sizeY, int sizeZ) {
        this.values = values;
        this.sizeX = sizeX;
        this.sizeY = sizeY;
        this.sizeZ = sizeZ;
    }
}
