"""Pipelines: a signal chain, listed once and then run on host arrays or on the device's."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Sequence
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from . import _host, _native
from ._host import HostArray
from ._library import c_text, require_arrays
from .arrays import Array, make_truths, require_row_major, require_truths, result_array
from .errors import ArgumentError, InputError
from .formulas import packed_arguments
from .info import PipelineInfo
from .kernels import Kernel

if TYPE_CHECKING:
    from .device import Device

_CUKIT_ARRAY = struct.Struct("PQiI")


def _on_device(device: Device, value: object) -> object:
    """Taps and tables may be given as host arrays."""
    dimensions = getattr(value, "ndim", 0)
    if isinstance(value, Array) or not (dimensions or isinstance(value, list | tuple)):
        return value
    return device.array(_host.as_numpy(value), restore=True)


class Pipeline(_native.Handle):
    """Made by `Device.pipeline`. Results are matrices, except that a stream's vector gives a vector."""

    __slots__ = ("_may_print", "info")

    def __init__(self, device: Device, stages: str, named: dict[str, object]) -> None:
        values = [_on_device(device, value) for value in named.values()]
        arguments = c_text(", ".join(named)), packed_arguments(values), len(values)
        super().__init__(device._make("pipeline_create", device._handle, c_text(stages), *arguments), device)
        self.info = device._describe(PipelineInfo, "pipeline_get_info", self._handle)
        self._may_print = any(isinstance(value, Kernel) and value._may_print for value in values)

    def __call__(self, *inputs: ArrayLike, out: HostArray | None = None) -> HostArray:
        """Runs it on host arrays of any size, and waits. Reusing `out` is quicker."""
        element = self.info.input_type
        sources = [_host.converted(values, _host.DTYPES[element]) for values in inputs]
        result = _host.destination(out, self._shape_from(sources), _host.DTYPES[self.info.output_type])
        arrays = b"".join(
            _CUKIT_ARRAY.pack(_native.address(source), source.size, element, 0) for source in sources
        )
        self._run(
            "pipeline_run",
            result.size,
            arrays,
            len(sources),
            self.info.output_type,
            _native.address(result),
            result.size,
        )
        self.device._waited(0)
        return result

    def on_device(self, *inputs: Array, out: Array | None = None) -> Array:
        """Runs it on the device's arrays, and does not wait."""
        require_arrays(*inputs)
        require_row_major(*inputs)
        dtype = _host.DTYPES[self.info.output_type]
        result = result_array(self.device, out, self._shape_from(inputs), dtype)
        if result.dtype.kind == "b":
            require_truths(dtype)
        handles = (ctypes.c_uint32 * len(inputs))(*(array._handle for array in inputs))
        self._run("pipeline_run_buffers", result.size, handles, len(inputs), result._handle)
        if result.dtype.kind == "b":
            make_truths(result)
        return result

    def _run(self, function: str, expected_count: int, *arguments: object) -> None:
        self.device._has_output |= self._may_print
        if self.device._fetch(ctypes.c_uint64, function, self._handle, *arguments) != expected_count:
            raise InputError("another thread ran the stream meanwhile. Feed it from one thread, in order.")

    def _shape_from(self, inputs: Sequence[Array | HostArray]) -> tuple[int, ...]:
        info = self.info
        if len(inputs) != info.input_count:
            raise ArgumentError(f"the pipeline takes {info.input_count} inputs, and was given {len(inputs)}.")
        axis = -1 if info.input_columns or info.is_interleaved else 0
        wanted = info.input_columns or info.channels
        for each in inputs:
            if each.ndim > 1 and each.shape[axis] != wanted:
                raise InputError(f"an input has shape {each.shape}, and axis {axis} must have size {wanted}.")
        rows = ctypes.c_uint64()
        columns = self.device._fetch(
            ctypes.c_uint64, "pipeline_get_output_shape", self._handle, inputs[0].size, ctypes.byref(rows)
        )
        is_vector = not info.output_columns and info.channels == 1 and inputs[0].ndim == 1
        return (columns,) if is_vector else (rows.value, columns)

    def set(self, **named: object) -> None:
        """Gives names other numbers, or other arrays of the same type and size, for later runs."""
        for name, value in named.items():
            kept = _on_device(self.device, value)
            self.device._call("pipeline_set", self._handle, c_text(name), packed_arguments([kept]))

    def reset(self) -> None:
        """Starts a new stream: forgets the filters' history, unfinished frames, averages, and any failure."""
        self.device._call("pipeline_reset", self._handle)

    def reset_average(self) -> None:
        self.device._call("pipeline_reset_average", self._handle)

    def cancel(self) -> None:
        """Stops other threads' runs, and leaves other work alone."""
        self.device._call("pipeline_cancel", self._handle)

    @property
    def progress(self) -> float:
        """How far another thread's run has got, from 0 to 1."""
        return self.device._fetch(ctypes.c_double, "pipeline_get_progress", self._handle)
