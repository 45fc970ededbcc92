package cloom;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A built-in operator or one of your own. Both fuse alike.
 *
 * <p>An argument is an image, a number, a boolean, a word as a string or an enum, an array of numbers or of
 * such arrays, or null for the default. An operator on several images, such as stitch, takes them first, one
 * after another.
 */
public final class Operator extends Handle {
    /** An argument that is given by name. */
    public static final class Named {
        private final String name;
        private final Object value;

        private Named(String name, Object value) {
            this.name = name;
            this.value = value;
        }
    }

    private Operator(String text, boolean isSource) {
        super(Native.findOperator(Native.bytes(text), isSource));
    }

    /** By the name that pipelines use, such as "gaussian_blur". */
    public static Operator builtin(String name) { return new Operator(name, false); }

    /** From the text of an operator file. A mistake in its body is thrown when a result is first computed. */
    public static Operator fromSource(String source) { return new Operator(source, true); }

    /** An argument that is given by the name of its parameter. */
    public static Named named(String name, Object value) { return new Named(name, value); }

    /** The lazy result of an operator that has one. */
    public Image apply(Object... arguments) {
        List<Image> results = applyAll(arguments);
        if (results.size() == 1) return results.get(0);
        for (Image result : results) result.close();
        throw new UsageException(
            "the operator has " + results.size() + " results; call applyAll to get them all");
    }

    /** The lazy results of an operator that has any number of them. */
    public List<Image> applyAll(Object... arguments) {
        byte[][] names = new byte[arguments.length][];
        Object[] values = new Object[arguments.length];
        for (int i = 0; i < arguments.length; ++i) {
            Named argument = arguments[i] instanceof Named ? (Named) arguments[i] : named("", arguments[i]);
            names[i] = Native.bytes(argument.name);
            values[i] = encode(argument.value);
        }
        return Image.listOf(Native.applyOperator(this, names, values));
    }

    /** Numbers go as the count of their axes, the lengths of those, and the numbers. */
    private static Object encode(Object value) {
        if (value == null || value instanceof Image) return value;
        if (value instanceof String) return Native.bytes((String) value);
        if (value instanceof Enum) return Native.bytes(((Enum<?>) value).name().toLowerCase(Locale.ROOT));
        List<Integer> lengths = new ArrayList<>();
        for (Object level = value; isArray(level);
            level = Array.getLength(level) > 0 ? Array.get(level, 0) : null)
            lengths.add(Array.getLength(level));
        List<Number> all = new ArrayList<>(lengths);
        all.add(0, lengths.size());
        flatten(value, lengths, all);
        double[] numbers = new double[all.size()];
        for (int i = 0; i < numbers.length; ++i) numbers[i] = all.get(i).doubleValue();
        return numbers;
    }

    private static boolean isArray(Object value) { return value != null && value.getClass().isArray(); }

    private static void flatten(Object value, List<Integer> lengths, List<Number> all) {
        if (!lengths.isEmpty()) {
            if (!isArray(value) || Array.getLength(value) != lengths.get(0))
                throw new UsageException("the rows of a list must have one length");
            for (int i = 0; i < lengths.get(0); ++i)
                flatten(Array.get(value, i), lengths.subList(1, lengths.size()), all);
        } else if (value instanceof Boolean) {
            all.add((Boolean) value ? 1 : 0);
        } else if (value instanceof Number) {
            all.add((Number) value);
        } else {
            throw new UsageException("an operator takes images, numbers, words and arrays, but got " + value);
        }
    }
}
