"""CLBlast's product of f32 matrices, through its C interface, on a device that is found by its name."""

import ctypes
from ctypes import byref, c_float, c_size_t, c_uint, c_uint64, c_void_p

from rows import Pixels
from timing import Work

ALL_DEVICES, DEVICE_NAME, COPY_HOST_MEMORY = 0xFFFFFFFF, 0x102B, 1 << 5
ROW_MAJOR, NOT_TRANSPOSED = 101, 111


class Clblast:
    def __init__(self, device_name: str) -> None:
        self.blas, self.cl = ctypes.CDLL("libclblast.so.1"), ctypes.CDLL("libOpenCL.so.1")
        for made in (self.cl.clCreateContext, self.cl.clCreateCommandQueue, self.cl.clCreateBuffer):
            made.restype = c_void_p
        device = self.find(device_name)
        self.context = c_void_p(self.cl.clCreateContext(None, 1, byref(device), None, None, None))
        self.queue = c_void_p(self.cl.clCreateCommandQueue(self.context, device, c_uint64(0), None))

    def find(self, wanted: str) -> c_void_p:
        platforms, count = (c_void_p * 16)(), c_uint()
        self.cl.clGetPlatformIDs(len(platforms), platforms, byref(count))
        for platform in platforms[: count.value]:
            device, name = c_void_p(), ctypes.create_string_buffer(256)
            self.cl.clGetDeviceIDs(c_void_p(platform), c_uint64(ALL_DEVICES), 1, byref(device), None)
            self.cl.clGetDeviceInfo(device, DEVICE_NAME, c_size_t(len(name)), name, None)
            if name.value and name.value.decode() in wanted:
                return device
        raise LookupError(f"no platform's first device is {wanted}")

    def put(self, array: Pixels) -> list[object]:
        """A matrix as CLBlast takes it: a buffer, an offset and the length of a row."""
        flags, size, data = c_uint64(COPY_HOST_MEMORY), c_size_t(array.nbytes), c_void_p(array.ctypes.data)
        buffer = c_void_p(self.cl.clCreateBuffer(self.context, flags, size, data, None))
        return [buffer, c_size_t(0), c_size_t(array.shape[1])]

    def product(self, left: Pixels, right: Pixels, result: Pixels) -> Work:
        sizes = map(c_size_t, (*result.shape, len(right)))
        terms = c_float(1), *self.put(left), *self.put(right), c_float(0), *self.put(result)
        arguments = ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, *sizes, *terms, byref(self.queue), None

        def work() -> None:
            if status := self.blas.CLBlastSgemm(*arguments) or self.cl.clFinish(self.queue):
                raise RuntimeError(f"CLBlast fails with the status {status}")

        return work
