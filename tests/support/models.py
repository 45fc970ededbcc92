"""Small ONNX models, written in ONNX's own text, and what ONNX Runtime makes of them."""

import numpy as np
import onnx
import onnxruntime

import cloom


def normal(*shape, seed=0, dtype=np.float32):
    return np.random.default_rng([seed, *shape]).standard_normal(shape).astype(dtype)


def weights(*shape):
    """They keep the variance of a convolution's or a product's input."""
    return (normal(*shape, seed=1) / np.sqrt(np.prod(shape[1:]))).astype(np.float32)


def parsed(text, opset=17, **initializers):
    """A list of integers stands for an i64 tensor."""
    model = onnx.parser.parse_model(f'<ir_version: 10, opset_import: ["": {opset}]> graph {text}')
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(np.asarray(each), name) for name, each in initializers.items()
    )
    return model


def saved(folder, text, opset=17, **initializers):
    onnx.save(parsed(text, opset, **initializers), folder / "model.onnx")
    return folder / "model.onnx"


def reference(path, *inputs):
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(path, options)
    return session.run(
        None, {each.name: array for each, array in zip(session.get_inputs(), inputs, strict=True)}
    )


def as_tuple(results):
    return results if isinstance(results, tuple) else (results,)


def assert_agrees(path, *inputs, within=1e-4, network=None):
    """To a share of each output's range."""
    results = as_tuple((network or cloom.Network(path))(*inputs))
    cloom.evaluate(*results)
    for result, expected in zip(map(np.asarray, results), reference(path, *inputs), strict=True):
        assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
        assert np.abs(np.float64(result) - expected).max() <= within * np.ptp(np.float64(expected))


# A residual block, a depthwise one with a gate for each channel, and a classifier, for any batch and size.
CLASSIFIER = """(float[batch, 3, height, width] image) => (float[batch, 10] scores) {
    c1 = Conv<strides=[2, 2], pads=[1, 1, 1, 1]>(image, w1)
    n1 = BatchNormalization(c1, gain, bias, mean, variance)
    r1 = Relu(n1)
    p1 = MaxPool<kernel_shape=[3, 3], strides=[2, 2], pads=[1, 1, 1, 1]>(r1)
    c2 = Conv<pads=[1, 1, 1, 1]>(p1, w2, bias)
    s2 = Add(c2, p1)
    r2 = Relu(s2)
    c3 = Conv<group=24, pads=[1, 1, 1, 1]>(r2, w3, bias)
    r3 = HardSwish(c3)
    g3 = GlobalAveragePool(r3)
    gate = Sigmoid(g3)
    m3 = Mul(r3, gate)
    c4 = Conv(m3, w4)
    g4 = GlobalAveragePool(c4)
    flat = Flatten(g4)
    scores = Gemm<transB=1>(flat, w5)
}"""


def classifier(folder):
    return saved(
        folder,
        CLASSIFIER,
        **{"w1": weights(24, 3, 3, 3), "w2": weights(24, 24, 3, 3), "w3": weights(24, 1, 3, 3)},
        **{"w4": weights(40, 24, 1, 1), "w5": weights(10, 40), "variance": 0.5 + abs(normal(24, seed=2))},
        **{"gain": normal(24, seed=3), "bias": normal(24, seed=4), "mean": normal(24, seed=5)},
    )
