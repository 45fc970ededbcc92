package cloom;

/**
 * How a frame lies for {@link Toolkit#yuvToRgb}. YV12 has the planes Y, V and U, in that order, as Android
 * defines it, and its row strides are rounded up to 16. RenderScript's replacement toolkit reads U first.
 */
public enum YuvFormat { NV21, YV12 }
