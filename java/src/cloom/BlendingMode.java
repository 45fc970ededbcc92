package cloom;

/** How {@link Toolkit#blend} combines premultiplied pixels. XOR is of the bits. */
public enum BlendingMode {
    CLEAR,
    SRC,
    DST,
    SRC_OVER,
    DST_OVER,
    SRC_IN,
    DST_IN,
    SRC_OUT,
    DST_OUT,
    SRC_ATOP,
    DST_ATOP,
    XOR,
    MULTIPLY,
    ADD,
    SUBTRACT
}
