"""The C library, through ctypes, which releases the GIL for each call."""

import ctypes
import math
import operator
from collections.abc import Callable

from . import _native
from .errors import ArgumentError, InputError

# The letters of a signature: h is for handles too, s is text, and p any other pointer.
_C_TYPES = {
    "h": ctypes.c_uint32,
    "i": ctypes.c_int32,
    "n": ctypes.c_uint64,
    "l": ctypes.c_int64,
    "d": ctypes.c_double,
    "s": ctypes.c_char_p,
    "p": ctypes.c_void_p,
}
SIGNATURES = {
    "announce": "hpp",
    "blas_asum": "hp",
    "blas_axpy_complex": "ddhh",
    "blas_copy": "hh",
    "blas_dot_complex": "hhipp",
    "blas_gemm_complex": "iiddhhddh",
    "blas_gemm_host_complex": "hiiiinnnddpnpnddpn",
    "blas_gemv_complex": "iddhhddh",
    "blas_iamax": "hp",
    "blas_nrm2": "hp",
    "blas_scal_complex": "ddh",
    "buffer_anchor": "hp",
    "buffer_copy": "hnhnn",
    "buffer_get_address": "hp",
    "buffer_get_info": "hp",
    "buffer_map": "hnnhp",
    "buffer_unmap": "hp",
    "device_cancel": "h",
    "device_get_info": "hp",
    "device_get_usage": "hp",
    "device_list": "php",
    "device_open_with": "spp",
    "device_read_output": "hpnp",
    "device_recover": "h",
    "device_set_timeout": "hh",
    "device_trim": "h",
    "extensions_load": "hsphp",
    "fft": "hnih",
    "fft_2d": "hnnih",
    "formula_create": "hssp",
    "formula_get_type": "hphip",
    "formula_reduce": "hphnniih",
    "formula_run": "hphnnh",
    "kernel_get_info": "hp",
    "kernel_get_progress": "hp",
    "kernel_reset_variables": "h",
    "kernel_variable": "hsip",
    "kernels_compile": "hsphsp",
    "kernels_compile_file": "hsphsp",
    "lift_refusals": "h",
    "matrix_fill": "hp",
    "matrix_read": "hnnpnnn",
    "matrix_write": "hnnpnnn",
    "pipeline_cancel": "h",
    "pipeline_create": "hssphp",
    "pipeline_get_info": "hp",
    "pipeline_get_output_shape": "hnpp",
    "pipeline_get_progress": "hp",
    "pipeline_reset": "h",
    "pipeline_reset_average": "h",
    "pipeline_run": "hphipnp",
    "pipeline_run_buffers": "hphhp",
    "pipeline_set": "hsp",
    "timer_create": "hp",
    "timer_read": "hp",
    "timer_start": "h",
    "timer_stop": "h",
    "vector_read": "hnpnl",
    "vector_write": "hnpnl",
    "window": "sh",
}

REDUCTIONS = {"sum": 1, "mean": 2, "min": 3, "max": 4, "argmin": 5, "argmax": 6}
ALL_ELEMENTS, EACH_ROW, EACH_COLUMN = 1, 2, 3

# Going through the module finds the very copy of the library that it links.
_loaded = ctypes.CDLL(_native.__file__)
_loaded.cukit_error_message.restype = _loaded.cukit_status_name.restype = ctypes.c_char_p


def _declare(name: str) -> Callable[..., int]:
    function = getattr(_loaded, f"cukit_{name}")
    function.argtypes = [_C_TYPES[letter] for letter in SIGNATURES[name]]
    declared: Callable[..., int] = function
    return declared


functions = {name: _declare(name) for name in SIGNATURES}


def status_name(status: int) -> str:
    return str(_loaded.cukit_status_name(status).decode())


def error_message() -> str:
    return str(_loaded.cukit_error_message().decode(errors="replace"))


def c_text(text: str) -> bytes:
    if "\0" in text:
        raise InputError("the text holds a NUL character. Was it read from a UTF-16 file?")
    return text.encode(errors="surrogateescape")


def c_size(size: int) -> int:
    """ctypes would wrap a size that does not fit."""
    if not 0 <= operator.index(size) < 2**63:
        raise InputError(f"{size} is not a size.")
    return int(size)


def c_milliseconds(seconds: float | None) -> int:
    if seconds is None:
        return 0
    if not 0 < seconds < 2**32 // 1000:
        raise InputError(f"a time of {seconds} s is not between 0 and 49 days. Use None for no limit.")
    return math.ceil(seconds * 1000)


def require_arrays(*values: object) -> None:
    """For a call that takes only a device's arrays. None is one that was left out."""
    for value in values:
        if not isinstance(value, _native.Handle) and value is not None:
            raise ArgumentError(f"a {type(value).__name__} is not a cukit.Array. Pass device.array(values).")
