package cloom;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Parsed pipeline text, such as "gray | gaussian_blur(5) | sobel_magnitude". */
public final class Pipeline extends Handle {
    /** The lazy results of one run. Each image that it gives is the caller's to close. */
    public static final class Results extends Handle {
        private Results(long id) { super(id); }

        /** What the last chain gives. */
        public List<Image> outputs() { return Image.listOf(Native.results(this, null)); }

        /** The result that the text gives this name. */
        public Image named(String name) { return new Image(Native.results(this, Native.bytes(name))[0]); }
    }

    /** An operator of your own hides a built-in of the same name. */
    public Pipeline(String text, Operator... operators) { this(text, Collections.emptyList(), operators); }

    /** {@code inputs} names those besides "in" that start a chain. */
    public Pipeline(String text, List<String> inputs, Operator... operators) {
        super(Native.parsePipeline(Native.bytes(text), Native.bytes(inputs), operators));
    }

    /** The lazy output of a pipeline that has one input and one output. */
    public Image apply(Image input) { return new Image(Native.runPipeline(this, input)); }

    /** Builds the kernels for inputs like these, so that no later call waits for a compiler. */
    public void warm(Map<String, Image> inputs) {
        Results first = apply(inputs);
        Cloom.evaluate(first.outputs().toArray(new Image[0]));
        Cloom.evaluate(apply(inputs, first).outputs().toArray(new Image[0]));
    }

    /** The main input is called "in". */
    public Results apply(Map<String, Image> inputs) { return apply(inputs, null); }

    /** The same for the frame of a video that follows the one which gave {@code before}. */
    public Results apply(Map<String, Image> inputs, Results before) {
        return new Results(Native.applyPipeline(this, Native.bytes(new ArrayList<>(inputs.keySet())),
            inputs.values().toArray(new Image[0]), before));
    }
}
