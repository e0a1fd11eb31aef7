"""Devices, and all that they make."""

from __future__ import annotations

import atexit
import codecs
import ctypes
import os
import struct
import sys
import threading
import warnings
import weakref
from collections.abc import Sequence
from concurrent.futures import Future
from typing import TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _announcements, _host, _native
from ._host import Order
from ._library import c_milliseconds, c_size, c_text, error_message, functions, require_arrays, status_name
from .arrays import RESTORE, SHARED, Array
from .errors import Error, InputError, error_for
from .formulas import Formula
from .info import STRUCT_BYTES, DeviceInfo, DeviceUsage, parse
from .kernels import Kernel
from .pipelines import Pipeline
from .timers import Timer

Path: TypeAlias = str | os.PathLike[str]
Names: TypeAlias = list[str] | tuple[str, ...]
_Value = TypeVar("_Value")

_OPTIONS = struct.Struct("III52x")
_MOST_DEVICES = 65
_OUTPUT_BYTES = 1 << 20

_open_devices: weakref.WeakSet[Device] = weakref.WeakSet()


def _last_error(status: int) -> Error:
    return error_for(status_name(status), error_message())


def devices() -> list[DeviceInfo]:
    """The machine's devices, GPUs first. A GPU that is present but unusable is an error."""
    size, count = STRUCT_BYTES[DeviceInfo], ctypes.c_uint32()
    structs = ctypes.create_string_buffer(size * _MOST_DEVICES)
    if status := functions["device_list"](structs, _MOST_DEVICES, ctypes.byref(count)):
        raise _last_error(status)
    return [parse(DeviceInfo, structs.raw[i * size :]) for i in range(count.value)]


def open(
    name: str = "auto", *, timeout: float | None = None, slice: float | None = None, check: bool = False
) -> Device:
    """Opens "auto", "cpu", "cuda" or "cuda:N". In seconds, `timeout` limits launches that set none of their
    own, and `slice` splits long ones, so that they can be stopped without harm. `check` makes the CPU device
    look for bugs in kernels."""
    handle = ctypes.c_uint32()
    options = _OPTIONS.pack(c_milliseconds(timeout), c_milliseconds(slice), bool(check))
    if status := functions["device_open_with"](c_text(name), options, ctypes.byref(handle)):
        raise _last_error(status)
    return Device(handle.value)


class Device(_native.Handle):
    """An open device, which any thread may use. It closes after a `with` block, or when dropped."""

    def __init__(self, handle: int) -> None:
        super().__init__(handle)
        self._has_output = False  # a kernel that prints has been launched
        self._has_extensions = False  # which may print at any time
        self._own_formulas: dict[tuple[bytes, bytes], int] = {}
        self._printing = threading.RLock()
        self.info = self._describe(DeviceInfo, "device_get_info", handle)
        _open_devices.add(self)

    def __enter__(self) -> Device:
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        if kind and not self.closed and (self._has_output or self._has_extensions):
            self.cancel()
        self.close()

    def __del__(self) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<cukit.Device {self.info.id} ({self.info.name}){', closed' if self.closed else ''}>"

    @property
    def closed(self) -> bool:
        return self._is_released

    @property
    def usage(self) -> DeviceUsage:
        return self._describe(DeviceUsage, "device_get_usage", self._handle)

    def close(self) -> None:
        """Ends its work, and frees all that it made. It waits only if there may be text to print."""
        if self.closed:
            return
        if _native.is_interrupting():  # the call that the signal interrupted is still using it
            return self.cancel()
        try:
            if self._has_output or self._has_extensions:
                self._print_output()
        finally:
            self._release()

    def wait(self) -> None:
        """Waits for all work, and raises its first failure."""
        self._has_output |= self._has_extensions
        self._waited(_native.wait(self))

    def when_done(self, array: Array | None = None) -> Future[None]:
        """A future for the work begun so far: all of it, or what writes `array`."""
        require_arrays(array)
        return _announcements.announce(self, self._handle if array is None else array._handle)

    def cancel(self) -> None:
        """Stops every unfinished launch. The device may then need `recover`."""
        self._call("device_cancel", self._handle)

    def recover(self) -> None:
        """Carries on after a fault. Kernels work again, and arrays must be written again."""
        self._call("device_recover", self._handle)

    def trim(self) -> None:
        """Gives pooled memory back to other programs."""
        self._call("device_trim", self._handle)

    def set_timeout(self, seconds: float | None) -> None:
        self._call("device_set_timeout", self._handle, c_milliseconds(seconds))

    # What it makes

    def zeros(
        self,
        shape: int | Sequence[int],
        dtype: DTypeLike = np.float32,
        *,
        order: Order = "C",
        shared: bool = False,
        restore: bool = False,
    ) -> Array:
        """A `shared` array can be mapped. With `restore`, recovery puts back what the host last wrote."""
        if order not in ("C", "F"):
            raise InputError(f"{order!r} is not an order. Use 'C' or 'F'.")
        sizes = tuple(map(c_size, shape)) if isinstance(shape, (tuple, Sequence)) else (c_size(shape),)
        return Array._create(self, sizes, _host.native(dtype), order, shared * SHARED | restore * RESTORE)

    def array(
        self,
        values: ArrayLike,
        dtype: DTypeLike | None = None,
        *,
        order: Order = "C",
        shared: bool = False,
        restore: bool = False,
    ) -> Array:
        """Copies any array, CuPy's and PyTorch's too. Kernels see it in `order`, however it was laid out."""
        if dtype is None or (type(values) is np.ndarray and np.dtype(dtype).kind != "V"):
            given = _host.as_numpy(values)  # which `write` converts
        else:
            given = _host.converted(values, _host.native(dtype), order)
        made = self.zeros(
            given.shape, given.dtype if dtype is None else dtype, order=order, shared=shared, restore=restore
        )
        made.write(given)
        return made

    def window(self, description: str, length: int, dtype: DTypeLike = np.float32) -> Array:
        """Such as "hann", or "kaiser beta=8.6 symmetric"."""
        made = self.zeros(length, dtype)
        self._call("window", c_text(description), made._handle)
        return made

    @overload
    def compile(self, source: str, name: str, options: str = "") -> Kernel: ...
    @overload
    def compile(self, source: str, name: Names, options: str = "") -> list[Kernel]: ...
    def compile(self, source: str, name: str | Names, options: str = "") -> Kernel | list[Kernel]:
        """Compiles CUDA source, with nvcc's options. Several names give kernels that share its variables."""
        return self._kernels("kernels_compile", source, name, c_text(options))

    @overload
    def compile_file(self, path: Path, name: str, options: str = "") -> Kernel: ...
    @overload
    def compile_file(self, path: Path, name: Names, options: str = "") -> list[Kernel]: ...
    def compile_file(self, path: Path, name: str | Names, options: str = "") -> Kernel | list[Kernel]:
        return self._kernels("kernels_compile_file", os.fspath(path), name, c_text(options))

    @overload
    def load(self, path: Path, name: str) -> Kernel: ...
    @overload
    def load(self, path: Path, name: Names) -> list[Kernel]: ...
    def load(self, path: Path, name: str | Names) -> Kernel | list[Kernel]:
        """Loads an extension's function from a shared library. Several names share its state."""
        self._has_extensions = True
        return self._kernels("extensions_load", os.fspath(path), name)

    def formula(self, expression: str, names: str = "") -> Formula:
        """Such as formula("a * x + y", "a, x, y")."""
        return Formula(self, expression, names)

    def pipeline(self, stages: str, /, **named: object) -> Pipeline:
        """Such as pipeline("input f32; fir taps decimate=8", taps=taps), with numbers, arrays and kernels."""
        return Pipeline(self, stages, named)

    def timer(self) -> Timer:
        return Timer(self._make("timer_create", self._handle), self)

    def _kernels(
        self, function: str, source: str, name: str | Names, *options: bytes
    ) -> Kernel | list[Kernel]:
        names = [name] if isinstance(name, str) else list(name)
        texts = (ctypes.c_char_p * len(names))(*map(c_text, names))
        handles = (ctypes.c_uint32 * len(names))()
        self._call(function, self._handle, c_text(source), texts, len(names), *options, handles)
        kernels = [Kernel(self, handle, each) for handle, each in zip(handles, names, strict=True)]
        return kernels[0] if isinstance(name, str) else kernels

    # Calling the library

    def _check(self, status: int) -> None:
        if status and self.closed:
            raise error_for("CUKIT_ERROR_HANDLE", "the device has been closed, with all that it made.")
        if status:
            error = _last_error(status)
            functions["lift_refusals"](self._handle)
            if self._has_output and not isinstance(error, InputError):
                self._print_output()
            raise error

    def _waited(self, status: int) -> None:
        """Ends a call that has waited for kernels."""
        if status:
            self._check(status)
        if self._has_output:
            self._print_output()

    def _call(self, function: str, *arguments: object) -> None:
        if status := functions[function](*arguments):
            self._check(status)

    def _fetch(self, c_type: type[ctypes._SimpleCData[_Value]], function: str, *arguments: object) -> _Value:
        """For a function whose last parameter is its result."""
        result = c_type()
        if status := functions[function](*arguments, ctypes.byref(result)):
            self._check(status)
        return result.value

    def _make(self, function: str, *arguments: object) -> int:
        return self._fetch(ctypes.c_uint32, function, *arguments)

    def _own_formula(self, expression: bytes, names: bytes) -> int:
        """A bare handle, since a Formula that it kept would keep it open."""
        key = expression, names
        if key not in self._own_formulas:
            self._own_formulas[key] = self._make("formula_create", self._handle, *key)
        return self._own_formulas[key]

    def _describe(self, kind: type[_Value], function: str, handle: int) -> _Value:
        result = ctypes.create_string_buffer(STRUCT_BYTES[kind])
        self._call(function, handle, result)
        return parse(kind, result.raw)

    def _print_output(self) -> None:
        text, size = ctypes.create_string_buffer(_OUTPUT_BYTES), ctypes.c_uint64(1)
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        with self._printing:
            self._has_output, status = False, 0
            while size.value and not status:
                status = functions["device_read_output"](self._handle, text, len(text), ctypes.byref(size))
                if not status and sys.stdout:
                    sys.stdout.write(decoder.decode(text[: size.value], final=not size.value))  # type: ignore[arg-type]
        if status_name(status) == "CUKIT_ERROR_OUTPUT_LOST":
            warnings.warn(error_message(), RuntimeWarning, stacklevel=4)


@atexit.register
def _print_remaining_output() -> None:
    for device in list(_open_devices):
        if device._has_output or device._has_extensions:
            device._has_extensions = False
            device._print_output()
