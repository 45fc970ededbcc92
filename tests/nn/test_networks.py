"""Loading and calling whole models."""

import gc
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import pytest
from declarations import meets
from mock_driver import mock
from models import assert_agrees, classifier, normal, parsed, reference, saved, weights
from programs import in_a_process
from reference import assert_same
from samples import DTYPES, WIDE, cover, noise

import cloom

TWO_WAYS = "(float[n] a, float[n] b) => (float[n] sum, float[n] rest) { sum = Add(a, b) rest = Sub(a, b) }"


@pytest.mark.parity
@cover()
def test_a_model_takes_any_batch_and_size(schedule, tmp_path):
    path = classifier(tmp_path)
    network = cloom.Network(path)
    for shape in [(1, 3, 64, 48), (3, 3, 37, 53)]:
        assert_agrees(path, normal(*shape), network=network)


def test_normalisation_bias_residual_and_activation_run_in_the_convolutions(tmp_path):
    result = cloom.Network(classifier(tmp_path))(normal(1, 3, 64, 48))
    steps = [kernel.steps for kernel in cloom.explain(result)]
    assert ["c1", "r1"] in steps
    assert ["c2", "s2", "r2"] in steps
    assert ["c3", "r3"] in steps


def test_a_repeated_call_only_replays_and_a_dropped_network_frees_its_weights(tmp_path):
    image, path = cloom.Image(normal(1, 3, 64, 48)), classifier(tmp_path)
    gc.collect()
    held = cloom.counters().buffers_in_use
    network = cloom.Network(path)
    first = np.asarray(network(image)).copy()
    before = cloom.counters()
    assert_same(network(image), first)
    after = cloom.counters()
    assert (after.plans_made, after.buffers_allocated) == (before.plans_made, before.buffers_allocated)
    assert after.buffers_in_use > held
    del network
    assert cloom.counters().buffers_in_use == held


def test_fusion_and_check_mode_change_no_bit(tmp_path):
    network, image = cloom.Network(classifier(tmp_path)), normal(2, 3, 20, 24)
    fused, checked = network(image), network(image)
    cloom.evaluate(checked, check=True)
    assert_same(fused, np.asarray(checked))


def test_threads_share_a_network(tmp_path):
    path = classifier(tmp_path)
    network, images = cloom.Network(path), [normal(1, 3, 64, 48 + i % 2, seed=i) for i in range(8)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda image: np.asarray(network(image)), images))
    assert np.allclose(results, [reference(path, image)[0] for image in images], atol=1e-4)


@pytest.mark.parity
@meets("infer", precision=["f32", "f16"])
def test_half_precision_is_a_choice(tmp_path):
    path, image = classifier(tmp_path), normal(1, 3, 64, 48)
    (exact,) = reference(path, image)
    full, half = (np.asarray(cloom.infer(image, str(path), precision)[0]) for precision in ("f32", "f16"))
    assert half.dtype == np.float32
    assert abs(full - exact).max() < 1e-5 < abs(half - exact).max() < 0.01 * np.ptp(exact)


@pytest.mark.parity
@pytest.mark.parametrize("schedule", [None, "other"])
def test_a_depthwise_block_in_half_precision(tmp_path):
    text = """(float[1, 12, 9, 11] x) => (float[1, 20, 9, 11] y) {
        d = Conv<group=12, pads=[1, 1, 1, 1]>(x, each) r = Relu(d) y = Conv(r, mix) }"""
    path = saved(tmp_path, text, each=weights(12, 1, 3, 3), mix=weights(20, 12, 1, 1))
    network = cloom.Network(path, precision="f16")
    assert_agrees(path, normal(1, 12, 9, 11), within=2e-3, network=network)


@pytest.mark.parity
@meets("infer")
@cover(type=[*DTYPES, "bool"], schedule=[None])
def test_each_type_goes_through(type, tmp_path):
    array = noise((9, 4)) > 99 if type == "bool" else noise((9, 4), 1, type)
    word = onnx.TensorProto.DataType.Name(onnx.helper.np_dtype_to_tensor_dtype(array.dtype)).lower()
    path = saved(tmp_path, f"({word}[4, 9] x) => ({word}[9, 4] y) {{ y = Transpose(x) }}")
    assert_same(cloom.infer(array, str(path))[0], array.T)


def test_further_inputs_come_by_name_and_outputs_in_order(tmp_path):
    path, a, b = saved(tmp_path, TWO_WAYS), normal(7), normal(7, seed=1)
    network = cloom.Network(path)
    assert [(each.name, each.type, each.dims, each.dim_names) for each in network.inputs][1] == (
        "b",
        "f32",
        [-1],
        ["n"],
    )
    piped = cloom.Pipeline(f'infer("{path}", b=other)')(a, other=b)
    for results in (network(a, b), network(b=b, a=a), cloom.infer(a, str(path), b=b), piped):
        assert_same(np.stack(results), np.stack([a + b, a - b]))
    with pytest.raises(cloom.UsageError, match="the network has 2 outputs; name them first"):
        cloom.Pipeline(f'infer("{path}", b=in) | softmax')(a)


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"a": normal(7)}, "the model's input 'b' is missing"),
        ({"a": normal(7), "bb": normal(7)}, "the model has no input 'bb'; it has a, b"),
        ({"a": normal(7), "b": normal(7, 2)}, "'b' must be f32 of shape (n,), but is f32 of shape (7, 2)"),
        ({"a": np.zeros(7), "b": normal(7)}, "'a' must be f32 of shape (n,), but is f64"),
        ({"a": normal(7), "b": normal(6)}, "the Add layer 'sum': the shapes (7,) and (6,) do not broadcast"),
    ],
)
def test_a_wrong_input_is_named(inputs, message, tmp_path):
    with pytest.raises(cloom.UsageError, match=re.escape(message)):
        cloom.Network(saved(tmp_path, TWO_WAYS))(**inputs)


def test_a_shape_that_comes_with_the_input_is_read_at_each_call(tmp_path):
    network = cloom.Network(
        saved(tmp_path, "(float[12] x, int64[2] s) => (float[a, b] y) { y = Reshape(x, s) }")
    )
    assert [network(normal(12), np.int64(shape)).shape for shape in ([2, 6], [4, -1])] == [(2, 6), (4, 3)]


def test_a_model_that_only_passes_its_input_on(tmp_path):
    network = cloom.Network(saved(tmp_path, "(float[2, 9] x) => (float[2, 9] y) { y = Identity(x) }"))
    for seed in (1, 2):
        assert_same(network(normal(2, 9, seed=seed)), normal(2, 9, seed=seed))


def test_a_changed_file_is_read_again(tmp_path):
    for time, name, expected in [(1, "Neg", -2), (2, "Abs", 2)]:
        path = saved(tmp_path, f"(float[1] x) => (float[1] y) {{ y = {name}(x) }}")
        os.utime(path, (time, time))
        assert np.asarray(cloom.infer(np.float32([2]), str(path))[0]) == expected


def test_an_operator_of_the_users_serves_a_missing_layer(tmp_path):
    path = saved(
        tmp_path,
        "(float[3, 9] x) => (float[3, 9] y) { a = my.Lift<by=2.5>(x, row) y = Neg(a) }",
        row=normal(9),
    )
    with pytest.raises(cloom.Error, match=r"has layers that cloom lacks: my\.Lift"):
        cloom.Network(path)
    lift = cloom.Operator.from_source(
        "/// @param by\nOP float lift(float v, float w, float by) { return v + by * w; }"
    )
    x = normal(3, 9)
    for result in (
        cloom.Network(path, operators=[lift])(x),
        cloom.Pipeline(f'infer("{path}")', operators=[lift])(x),
    ):
        assert_same(result, -(x + np.float32(2.5) * normal(9)))


def test_a_chain_of_thousands_of_layers_runs(tmp_path):
    layers = " ".join(f"v{i + 1} = Add(v{i}, one)" for i in range(5000))
    path = saved(tmp_path, f"(float[4] v0) => (float[4] v5000) {{ {layers} }}", one=np.float32(1))
    assert_same(cloom.Network(path)(np.float32([0, 1, 2, 3])), np.float32([5000, 5001, 5002, 5003]))


def classify(path):
    assert_agrees(path, normal(2, 3, 12, 10))


@pytest.mark.parametrize("device", ["powervr", "mali"])
def test_a_phone_with_no_wide_numbers_runs_a_model(device, tmp_path):
    in_a_process(classify, str(classifier(tmp_path)), CLOOM_DEBUG="no_cache,no_optimiser", **mock(device))


@pytest.mark.parametrize("schedule", ["patch", *["strip"] * WIDE])
def test_a_model_under_oclgrind(oclgrind, schedule, tmp_path):
    in_a_process(classify, str(classifier(tmp_path)), CLOOM_DEBUG=f"no_cache,{schedule}", **oclgrind)


def with_external_weights(folder):
    model = parsed("(float[2, 30] x) => (float[2, 20] y) { y = MatMul(x, w) }", w=weights(30, 20))
    onnx.save(model, folder / "model.onnx", save_as_external_data=True, location="weights.bin")
    return folder / "model.onnx"


def test_weights_in_another_file(tmp_path):
    assert_agrees(with_external_weights(tmp_path), normal(2, 30))
    (tmp_path / "weights.bin").write_bytes(bytes(100))
    with pytest.raises(cloom.Error, match=r"'weights\.bin' is cut short: it has 100 bytes"):
        cloom.Network(tmp_path / "model.onnx")
    (tmp_path / "weights.bin").unlink()
    with pytest.raises(cloom.Error, match="no such file beside it"):
        cloom.Network(tmp_path / "model.onnx")


@pytest.mark.parametrize("way", ["up", "absolute", "link"])
def test_weights_outside_the_models_folder_are_refused(way, tmp_path):
    model = onnx.load(with_external_weights(tmp_path), load_external_data=False)
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/link").symlink_to(tmp_path / "weights.bin")
    locations = {"up": "../weights.bin", "absolute": str(tmp_path / "weights.bin"), "link": "link"}
    model.graph.initializer[0].external_data[0].value = locations[way]
    (tmp_path / "inner/model.onnx").write_bytes(model.SerializeToString())
    with pytest.raises(cloom.Error, match="lies outside the model's folder"):
        cloom.Network(tmp_path / "inner/model.onnx")


@pytest.mark.parametrize(
    ("layers", "opset", "message"),
    [
        ("a = Add(x, y) y = Neg(a)", 17, "its layers form a cycle"),
        ("y = Neg(nowhere)", 17, "the layer 'y' reads 'nowhere', which nothing makes"),
        ("y = Neg(x) y = Abs(x)", 17, "the value 'y' is made twice"),
        ("a = NonZero(x) b = Det(a) y = Neg(b)", 17, "has layers that cloom lacks: Det, NonZero"),
        ("y = Neg(x)", 8, "has the opset 8, and cloom runs 9 to"),
        ("y = Expand(x, huge)", 17, "fewer than 2^31 samples, but one has the shape (1000000, 1000000, 1)"),
        ("a = ConstantOfShape(wide) y = Neg(a)", 17, "worked out on the host may have 268435456 samples"),
        ("y = Tile(x, long)", 17, "an axis would have the length 4000000000000"),
        ("y = Cast<to=16>(x)", 17, "cloom has no tensors of the type bfloat16"),
        ("y = Softmax<axis=3>(x)", 17, "the Softmax layer 'y': there is no axis 3 among 1"),
        ("y = Conv(x)", 17, "the Conv layer 'y': it lacks its input 2"),
    ],
)
def test_a_faulty_model_gets_a_message_with_its_cause(layers, opset, message, tmp_path):
    path = saved(
        tmp_path,
        f"(float[4] x) => (float[] y) {{ {layers} }}",
        opset,
        huge=[10**6, 10**6, 1],
        long=[10**12],
        wide=[2**30],
    )
    with pytest.raises(cloom.Error, match=re.escape(message)):
        cloom.Network(path)(normal(4))


def test_a_file_that_is_cut_anywhere_is_refused(tmp_path):
    path = classifier(tmp_path)
    whole = path.read_bytes()
    for length in [*range(0, len(whole), 997), *range(len(whole) - 12, len(whole))]:
        path.write_bytes(whole[:length])
        with pytest.raises(cloom.Error, match="cut short"):
            cloom.Network(path)


def call_damaged(path, count):
    """Nothing is computed: a call only checks the layers and makes their steps."""
    path, rng, refused = Path(path), np.random.default_rng(0), 0
    whole = np.frombuffer(path.read_bytes(), np.uint8)
    nodes = sum(node.ByteSize() + 2 for node in onnx.load(path).graph.node)
    for _ in range(count):
        damaged = whole.copy()
        damaged[rng.integers(0, nodes + 30, 1)] = rng.choice([0, 1, 2, 3, 7, 127, 255])
        path.write_bytes(damaged.tobytes())
        try:
            cloom.Network(path)(normal(1, 3, 16, 16))
        except cloom.Error:
            refused += 1
    assert 0 < refused < count


def test_a_damaged_file_never_ends_the_process(tmp_path):
    in_a_process(call_damaged, str(classifier(tmp_path)), 20000 if WIDE else 1500)
