"""Ordinary kernels, and the classic mistakes in calling them."""

import functools
import struct

import numpy as np
import pytest
from programs import python
from reference import assert_same
from samples import noise

import cloom
from cloom import InOut, Local, Output

SOURCE = """
typedef float real;
typedef struct { int count; float gain; } Settings;
__kernel void add(__global const float* a, __global real* b, __global float* out, int shift) {
    const int i = get_global_id(0);
    out[i] = a[i] + b[i] + shift;
}
__kernel void sizes(__global int* out) {
    atomic_inc(out);
    for (int axis = 0; axis < 3; ++axis) out[axis + 1] = get_global_size(axis);
}
__kernel void negative(__global uchar* pixels) {
    const int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    vstore3((uchar3)255 - vload3(i, pixels), i, pixels);
}
__kernel void colours(__global const uchar4* in, __global uchar4* out) {
    const int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    for (int c = 0; c < 3; ++c) ((__global uchar*)&out[i])[c] = ((__global const uchar*)&in[i])[c] > 255;
}
__kernel void spoil(__global uchar* in, __global uchar* out) {
    out[get_global_id(0)] = in[get_global_id(0)]++;
}
__kernel void reverse(__constant int* in, __global int* out, __local int* held) {
    held[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = held[get_local_size(0) - 1 - get_local_id(0)];
}
__kernel __attribute__((reqd_work_group_size(4, 1, 1))) void fours(__global int* out) {
    out[get_global_id(0)] = get_local_id(0);
}
__kernel void values(__global float* out, float3 v, Settings s, unsigned char u, ulong seed) {
    vstore4((float4)(v.z, s.count * s.gain, u, seed % 1000), 0, out);
}
__kernel void triples(__global uchar3* out) {}
"""
FLOATS = np.arange(100, dtype=np.float32)


@functools.cache
def kernel(name):
    return cloom.Kernel.from_source(SOURCE, name)


@pytest.mark.parametrize("check", [False, True])
def test_reading_waits_and_the_result_feeds_operators(check):
    a, b = np.random.default_rng(0).random((2, 1_000_003), np.float32)
    total = kernel("add")(cloom.negate(a), b, Output.like(a), 2, check=check)
    assert_same(cloom.negate(total), 1 - (1 - a + b + 2))


@pytest.mark.parametrize("range", [(1,), (1009,), (30, 7), (300, 2, 3)])
def test_the_kernel_sees_exactly_the_range(range):
    seen = kernel("sizes")(Output(4, np.int32), range=range)
    assert np.asarray(seen).tolist() == [np.prod(range), *(*range, 1, 1)[:3]]


@pytest.mark.parametrize("check", [False, True])
@pytest.mark.parametrize("size", [(37, 23), (16, 4), (5, 1)])
def test_rows_have_no_gaps_and_the_original_stays(size, check):
    pixels = noise(size, 3)
    image = cloom.Image(pixels)
    assert_same(kernel("negative")(InOut(image), check=check), 255 - pixels)
    assert_same(image, pixels)


def test_local_memory_and_required_groups():
    numbers = np.arange(8, dtype=np.int32)
    assert_same(kernel("reverse")(numbers, Output.like(numbers), Local(4), group=4), numbers ^ 3)
    assert_same(kernel("fours")(Output.like(numbers)), numbers % 4)


def test_vectors_structures_and_wide_integers():
    result = kernel("values")(
        Output(4, "f4"), (1, 2, 3), struct.pack("if", 3, 0.5), np.uint8(200), 2**64 - 1, range=1
    )
    assert np.asarray(result).tolist() == [3, 1.5, 200, 615]


@pytest.mark.parametrize(
    ("read", "write", "white"),
    [("read_imagef", "write_imagef", "1.0f"), ("read_imageui", "write_imageui", "255")],
)
def test_textures(read, write, white):
    flip = cloom.Kernel.from_source(f"""
        const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
        kernel void flip(read_only image2d_t in, write_only image2d_t out) {{
            const int2 p = (int2)(get_global_id(0), get_global_id(1));
            {write}(out, p, {white} - {read}(in, nearest, p));
        }}""")
    pixels = noise((37, 23), 4)
    assert_same(flip(pixels, Output.like(pixels)), 255 - pixels)
    with pytest.raises(cloom.UsageError, match="1, 2 or 4 channels"):
        flip(pixels[..., :3], Output.like(pixels))


@pytest.mark.parametrize(
    ("name", "arguments", "options", "words"),
    [
        (
            "add",
            [FLOATS, FLOATS, Output.like(FLOATS), FLOATS],
            {},
            "'int shift' takes a number, but got an image",
        ),
        ("add", [FLOATS, 5, Output.like(FLOATS), 0], {}, "'real* b' takes an image"),
        (
            "add",
            [FLOATS, FLOATS, Output.like(FLOATS)],
            {},
            "4 arguments (float* a, real* b, float* out, int shift), but got 3",
        ),
        ("add", [FLOATS, np.uint8([1]), Output.like(FLOATS), 0], {}, "samples of f32, but got u8"),
        ("add", [FLOATS, FLOATS, Output.like(FLOATS), 0.5], {}, "'int shift' cannot hold 0.5"),
        ("add", [FLOATS, FLOATS, Output.like(FLOATS), 2**31], {}, "cannot hold 2147483648"),
        ("add", [Output.like(FLOATS), FLOATS, FLOATS, 0], {}, "'float* a' takes an image to read"),
        ("add", [FLOATS, FLOATS, FLOATS, 0], {}, "pass an Output or an InOut"),
        ("add", [FLOATS, FLOATS, Output.like(FLOATS), 0], {"group": 64}, "64 does not divide the range 100"),
        ("add", [FLOATS, FLOATS, Output.like(FLOATS), 0], {"range": 0}, "a range has"),
        ("fours", [Output(6, "i4")], {}, "4 does not divide the range 6"),
        ("fours", [Output(8, "i4")], {"group": 2}, "the kernel requires 4"),
        ("sizes", [Output(4, "i4")], {"range": 2**20, "group": 2**20}, "groups of at most"),
        ("reverse", [np.int32([1]), Output(1, "i4"), Local(2**40)], {}, "bytes of local memory"),
        ("triples", [Output((2, 2, 3), "u1")], {}, "use vload3"),
        ("colours", [noise((4, 4), 3), Output((4, 4, 4), "u1")], {}, "the image has 3 channels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_call_is_named(name, arguments, options, words):
    with pytest.raises(cloom.UsageError) as caught:
        kernel(name)(*arguments, **options)
    assert str(caught.value).startswith(f"{name}: ")
    assert words in str(caught.value)


@pytest.mark.parametrize("length", [1, 25, 99], ids=["one element", "elements for bytes", "one short"])
def test_check_names_a_buffer_that_is_too_short(length):
    with pytest.raises(cloom.UsageError, match=rf"past the end of 'out': to out\[{length}\]"):
        kernel("add")(FLOATS, FLOATS, Output(length, "f4"), 0, range=100, check=True)


def test_check_names_a_channel_that_is_never_written():
    # The three colours are written, as zeros.
    with pytest.raises(cloom.UsageError, match="never wrote channel 3 of 'out'"):
        kernel("colours")(noise((9, 9), 4), Output((9, 9, 4), "u1"), check=True)


def test_an_input_never_changes():
    image = cloom.Image(np.uint8([1, 2]))
    assert_same(kernel("spoil")(image, Output.like(image)), np.uint8([1, 2]))
    assert_same(image, np.uint8([1, 2]))
    with pytest.raises(cloom.UsageError, match="wrote to the input 'in'"):
        kernel("spoil")(image, Output.like(image), check=True)


def test_a_wrong_name_and_a_missing_file():
    with pytest.raises(cloom.UsageError, match=r"no kernel 'negatve', only add, .*did you mean 'negative'"):
        kernel("negatve")
    with pytest.raises(cloom.UsageError, match="name one"):
        kernel("")
    with pytest.raises(cloom.Error, match="cannot read 'absent': No such file"):
        cloom.Kernel.from_file("absent")


def test_a_build_error_has_its_place(tmp_path):
    (tmp_path / "k.cl").write_bytes(b"\xef\xbb\xbfkernel void k(global int* out) {\r\n\t*out = LEVEL;\r\n}")
    with pytest.raises(cloom.UsageError, match=r"k\.cl:2:9: .*LEVEL.*\n  \t\*out = LEVEL;\n"):
        cloom.Kernel.from_file(tmp_path / "k.cl")
    built = cloom.Kernel.from_file(tmp_path / "k.cl", build_options="-D LEVEL=7")
    assert np.asarray(built(Output(1, "i4"))).tolist() == [7]


def test_a_cached_program_keeps_its_signature(tmp_path):
    code = """
import cloom, pytest
fill = cloom.Kernel.from_source("kernel void fill(global short* out, int level) { *out = level; }")
with pytest.raises(cloom.UsageError, match="'short. out' takes samples of i16"):
    fill(cloom.Output(1, "f4"), 1)
print(cloom.counters().programs_loaded, fill(cloom.Output(1, "i2"), 7).__array__())"""
    assert [python(code, CLOOM_DEBUG="", CLOOM_CACHE_DIR=tmp_path).stdout for _ in "12"] == [
        "0 [7]\n",
        "1 [7]\n",
    ]
