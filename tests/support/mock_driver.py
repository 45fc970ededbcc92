"""The mock driver: the variables that select it, and its controls inside a process that uses it."""

import ctypes

from programs import BUILD

LIBRARY = BUILD / "tests" / "libmock_driver.so"


def mock(devices, vendors=BUILD / "tests" / "mock" / "vendors"):
    """See tests/support/mock/devices.cpp for the names, and for the facts that may follow each."""
    return {
        "CLOOM_MOCK": devices,
        "CLOOM_DEVICE": "",
        "OCL_ICD_VENDORS": f"{vendors}/",
        "OCL_ICD_FILENAMES": "",
        "OCL_ICD_PLATFORM_SORT": "none",
        "POCL_EXTRA_BUILD_FLAGS": "-cl-opt-disable",
    }


def controls():
    # The loader asks its own questions once, and would drop the driver for good if one failed.
    ctypes.CDLL("libOpenCL.so.1").clGetPlatformIDs(0, None, ctypes.byref(ctypes.c_uint()))
    driver = ctypes.CDLL(str(LIBRARY))
    driver.mock_fail_after.argtypes = [ctypes.c_long]
    return driver
