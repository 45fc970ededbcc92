package cloom;

/** The part of an image that a {@link Toolkit} function works on. The ends are left out. */
public final class Range2d {
    public final int startX, endX, startY, endY;

    /** From the first column and row, and those after the last. */
    public Range2d(int startX, int endX, int startY, int endY) {
        this.startX = startX;
        this.endX = endX;
        this.startY = startY;
        this.endY = endY;
    }
}
