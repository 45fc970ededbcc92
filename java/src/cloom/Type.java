package cloom;

/** The type of one sample. In a buffer, samples are in the machine's byte order. */
public enum Type {
    U8(1),
    I8(1),
    U16(2),
    I16(2),
    U32(4),
    I32(4),
    F16(2),
    F32(4),
    I64(8),
    F64(8),
    BOOL(1);

    public final int bytes;

    /** Each has so many bytes in a sample. */
    Type(int bytes) { this.bytes = bytes; }
}
