package cloom;

/** How a frame lies for {@link Toolkit#yuvToRgb}. YV12's row strides are rounded up to 16. */
public enum YuvFormat { NV21, YV12 }
