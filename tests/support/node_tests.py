"""The ONNX standard's own tests of single operators, which the onnx package makes."""

import functools
import warnings

import numpy as np
import onnx
from samples import DTYPES, type_name

import cloom

KNOWN_TYPES = {*DTYPES.values(), np.dtype(bool)}
KNOWN_NUMBERS = {onnx.helper.np_dtype_to_tensor_dtype(each) for each in KNOWN_TYPES}


def as_array(value):
    return onnx.numpy_helper.to_array(value) if isinstance(value, onnx.TensorProto) else np.asarray(value)


def operators_in(case):
    return {f"{node.domain}.{node.op_type}".lstrip(".") for node in case.model.graph.node}


def types_in(case):
    return {type_name(as_array(each).dtype) for data in case.data_sets for each in [*data[0], *data[1]]}


def obstacle(case):
    """Why cloom does not run a test of operators that it has; nothing if it does."""
    graph = case.model.graph
    if any(value.type.tensor_type.elem_type not in KNOWN_NUMBERS for value in [*graph.input, *graph.output]):
        return "a type that cloom lacks"
    if any(as_array(each).size == 0 for data in case.data_sets for each in data[1]):
        return "an empty output"
    if case.name.startswith("test_training_dropout") and "zero_ratio" not in case.name:
        return "random numbers"
    if case.name == "test_averagepool_3d_dilations_large_count_include_pad_is_1_ceil_mode_is_True":
        return "a result that ONNX Runtime does not give either"
    return None


@functools.cache
def node_tests():
    """By name, those that have only operators that cloom has."""
    from onnx.backend.test.case.node import collect_testcases

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        cases = collect_testcases(None)
    return {case.name: case for case in cases if operators_in(case) <= set(cloom._core.supported_layers())}


def run_node_test(case, folder):
    for inputs, outputs in case.data_sets:
        model = onnx.ModelProto()
        model.CopyFrom(case.model)
        # A test has the opset in which its operator last changed.
        model.opset_import[0].version = max(model.opset_import[0].version, 9)
        given = {value.name: as_array(each) for value, each in zip(model.graph.input, inputs, strict=True)}
        # An image cannot be empty, so an empty input goes into the model.
        for name in [name for name, array in given.items() if array.size == 0]:
            model.graph.initializer.append(onnx.numpy_helper.from_array(given.pop(name), name))
        onnx.save(model, folder / "model.onnx")
        results = cloom.Network(folder / "model.onnx")(**given)
        results = results if isinstance(results, tuple) else (results,)
        cloom.evaluate(*results)
        for result, expected in zip(map(np.asarray, results), map(as_array, outputs), strict=True):
            assert (result.shape, result.dtype) == (expected.shape, expected.dtype), case.name
            if expected.dtype.kind == "f":
                np.testing.assert_allclose(result, expected, case.rtol, case.atol, err_msg=case.name)
            else:
                np.testing.assert_array_equal(result, expected, case.name)
