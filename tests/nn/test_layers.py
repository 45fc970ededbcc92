"""Layers against the ONNX standard's node tests, and against ONNX Runtime at larger sizes."""

import re

import numpy as np
import pytest
from models import assert_agrees, normal, saved, weights
from node_tests import node_tests, obstacle, operators_in, run_node_test, types_in
from samples import ROOT, WIDE, cover

import cloom

LAYERS = cloom._core.supported_layers()


@pytest.mark.parametrize("name", LAYERS)
def test_node_tests(name, tmp_path):
    """The default run takes the last test of each operator. A test of several goes with the first of them."""
    cases = [case for case in node_tests().values() if not obstacle(case)]
    own = [case for case in cases if operators_in(case) == {name}]
    shared = [case for case in cases if len(operators_in(case)) > 1 and min(operators_in(case)) == name]
    # These spell out a function, and expect more digits than its separate steps keep.
    shared = [case for case in shared if "f16" not in types_in(case) and "small_log" not in case.name]
    assert own
    for case in own + shared if WIDE else own[-1:]:
        run_node_test(case, tmp_path)


def test_the_manual_lists_each_layer():
    assert (
        re.findall(r"^\| (\w+) \| \d", (ROOT / "docs/reference/layers.md").read_text(), re.MULTILINE)
        == LAYERS
    )
    assert len(LAYERS) >= 100


CONVOLUTIONS = {
    "plain": ("Conv<pads=[1, 2, 0, 1], strides=[1, 2]>", (50, 36, 3, 5), 50),
    "grouped and dilated": ("Conv<group=3, dilations=[2, 3], pads=[2, 2, 2, 2]>", (21, 12, 3, 3), 21),
    "two for each channel": ("Conv<group=36>", (72, 1, 3, 3), 72),
    "a picture's channels": ("Conv<group=12, pads=[3, 3, 3, 3], strides=[2, 2]>", (24, 3, 7, 7), 24),
    "transposed, of few channels": ("ConvTranspose<strides=[2, 2], group=18>", (36, 3, 9, 9), 54),
    "depthwise": ('Conv<group=36, strides=[2, 2], auto_pad="SAME_UPPER">', (36, 1, 5, 5), 36),
    "one pixel apart": ("Conv<strides=[2, 2]>", (8, 36, 1, 1), 8),
    "one pixel": ("Conv", (8, 36, 1, 1), 8),
    "the whole image": ("Conv", (20, 36, 19, 23), 20),
    "transposed": (
        "ConvTranspose<strides=[2, 3], pads=[1, 0, 1, 1], output_padding=[1, 0], group=2>",
        (36, 9, 3, 4),
        18,
    ),
}


@pytest.mark.parity
@cover()
def test_convolutions(schedule, tmp_path):
    for call, shape, results in CONVOLUTIONS.values():
        text = f"(float[n, 36, 19, 23] x) => (float[n, c, h, w] y) {{ y = {call}(x, w, b) }}"
        assert_agrees(saved(tmp_path, text, w=weights(*shape), b=normal(results)), normal(2, 36, 19, 23))


ATTENTION = """(float[batch, tokens, 48] x) => (float[batch, tokens, 48] y) {
    normed = LayerNormalization(x, gain, bias)
    mixed = MatMul(normed, qkv)
    start = Shape<end=2>(x)
    shape = Concat<axis=0>(start, heads)
    split = Reshape(mixed, shape)
    turned = Transpose<perm=[2, 0, 3, 1, 4]>(split)
    q, k, v = Split<num_outputs=3>(turned)
    across = Transpose<perm=[0, 1, 2, 4, 3]>(k)
    scores = MatMul(q, across)
    shares = Softmax(scores)
    taken = MatMul(shares, v)
    back = Transpose<perm=[0, 1, 3, 2, 4]>(taken)
    whole = Shape(x)
    joined = Reshape(back, whole)
    bent = Gelu(joined)
    y = Add(bent, x)
}"""


@pytest.mark.parity
@cover()
def test_attention_with_shapes_worked_out_in_the_model(schedule, tmp_path):
    path = saved(
        tmp_path,
        ATTENTION,
        20,
        gain=normal(48),
        bias=normal(48, seed=1),
        qkv=weights(48, 144),
        heads=[3, 4, 12],
    )
    network = cloom.Network(path)
    for shape in [(2, 37, 48), (1, 70, 48)]:
        assert_agrees(path, normal(*shape), network=network)


# Each of these meets a convolution's result, which has its channels last.
AFTER_A_CONVOLUTION = [
    "y = Concat<axis=1>(c, x, c)",
    "y = Concat<axis=2>(c, c)",
    "y = Flatten(c)",
    "y = Softmax<axis=1>(c)",
    "y = ReduceMax<axes=[1, 3]>(c)",
    "y = InstanceNormalization(c, row, row)",
    "y = LRN<size=5>(c)",
    'y = DepthToSpace<blocksize=2, mode="CRD">(c)',
    'y = Resize<mode="linear">(c, , scales)',
    'y = Pad<mode="reflect">(c, pads)',
    "y = Slice(c, starts, ends, axes, steps)",
    "y = AveragePool<kernel_shape=[3, 2], strides=[2, 2], pads=[1, 0, 1, 0], ceil_mode=1>(c)",
    "p, i = MaxPool<kernel_shape=[2, 2], strides=[2, 2]>(c)"
    " y = MaxUnpool<kernel_shape=[2, 2], strides=[2, 2]>(p, i)",
    "y = Mul(c, plane)",
]


@pytest.mark.parity
@cover(text=AFTER_A_CONVOLUTION)
def test_layers_take_any_layout(text, tmp_path):
    constants = {
        "w": weights(20, 6, 1, 1),
        "row": normal(20),
        "plane": normal(10, 14),
        "scales": np.float32([1, 1, 2, 1.5]),
    }
    constants |= {
        "pads": [0, 1, 2, 3, 0, 0, 1, 2],
        "starts": [-2, 1],
        "ends": [0, 99],
        "axes": [1, 3],
        "steps": [-3, 2],
    }
    path = saved(tmp_path, f"(float[2, 6, 10, 14] x) => (float[] y) {{ c = Conv(x, w) {text} }}", **constants)
    assert_agrees(path, normal(2, 6, 10, 14))


def test_a_quantised_model_gives_what_its_layers_say(tmp_path):
    text = """(float[1, 8, 9, 9] x) => (float[1, 12, 7, 7] y) {
        q = QuantizeLinear(x, step, zero)
        d = DequantizeLinear(q, step, zero)
        w = DequantizeLinear<axis=0>(bytes, steps)
        y = Conv(d, w)
    }"""
    constants = {"step": np.float32(0.03), "zero": np.uint8(120), "steps": abs(normal(12)) / 100}
    assert_agrees(
        saved(tmp_path, text, bytes=np.int8(30 * normal(12, 8, 3, 3)), **constants), normal(1, 8, 9, 9)
    )
