"""Formulas: C expressions over arrays and numbers, each run as one kernel."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from . import _host, _native
from ._library import ALL_ELEMENTS, EACH_COLUMN, EACH_ROW, REDUCTIONS, c_size, c_text
from .arrays import Array, make_truths, require_row_major, require_truths, result_array
from .errors import ArgumentError, InputError
from .kernels import Kernel, plain_argument

if TYPE_CHECKING:
    from .device import Device

Reduction: TypeAlias = Literal["sum", "mean", "min", "max", "argmin", "argmax"]


def packed_arguments(values: Iterable[object]) -> bytes:
    """An array of cukit_arg."""
    packed = b""
    for value in map(plain_argument, values):
        if isinstance(value, bytes):
            raise ArgumentError("a formula's numbers are real. Put a complex one in an array.")
        require_row_major(value)
        packed += _native.pack(value, isinstance(value, Kernel))
    return packed


def _shape_for(arguments: Sequence[object], shape: Sequence[int] | None) -> tuple[int, ...]:
    if shape is not None:
        return tuple(map(c_size, shape))
    largest = None
    for value in arguments:
        if isinstance(value, Array) and (
            largest is None or (len(value.shape), value._count) > (len(largest.shape), largest._count)
        ):
            largest = value
    if largest is None:
        raise InputError("no argument is an array, so the shape is not known. Pass shape=.")
    return largest.shape


def _require_same_axes(arguments: Sequence[object], shape: tuple[int, ...]) -> None:
    """The library compares only vectors and matrices, and takes an array of more axes for a vector."""
    for value in arguments if len(shape) > 2 else ():
        if (
            isinstance(value, Array)
            and value.ndim > 2
            and value.shape != shape
            and value.size == math.prod(shape)
        ):
            raise InputError(
                f"an argument has shape {value.shape}, and the formula's is {shape}. Reshape it to that "
                "or, for a table, to a vector."
            )


def _as_matrix(shape: tuple[int, ...]) -> tuple[int, int]:
    return c_size(math.prod(shape[:-1])), shape[-1] if shape else 1


class Formula(_native.Handle):
    """Made by `Device.formula`. The shape is that of the largest argument, unless one is given."""

    __slots__ = ("_dtypes", "_makes_bytes")

    def __init__(self, device: Device, expression: str, names: str) -> None:
        super().__init__(
            device._make("formula_create", device._handle, c_text(expression), c_text(names)), device
        )
        self._makes_bytes = "u8" in expression
        self._dtypes: dict[
            tuple[object, ...], np.dtype[Any]
        ] = {}  # by the reduction and the arguments' types

    def __call__(
        self,
        *arguments: object,
        out: Array | None = None,
        shape: Sequence[int] | None = None,
        dtype: DTypeLike | None = None,
    ) -> Array:
        """Works out each element. It waits only for the compiler, on first use."""
        whole = out.shape if shape is None and out is not None else _shape_for(arguments, shape)
        _require_same_axes(arguments, whole)
        packed = packed_arguments(arguments), len(arguments)
        result = self._result(arguments, 0, out, whole, dtype)
        self.device._call("formula_run", self._handle, *packed, *_as_matrix(whole), result._handle)
        return self._finished(result, arguments)

    def reduce(
        self,
        reduction: Reduction,
        *arguments: object,
        axis: int | None = None,
        out: Array | None = None,
        shape: Sequence[int] | None = None,
        dtype: DTypeLike | None = None,
    ) -> Array:
        """Reduces the values without storing them: all, along the last axis, or down a matrix's columns."""
        if reduction not in REDUCTIONS:
            raise InputError(f"{reduction!r} is not a reduction. Use one of {', '.join(REDUCTIONS)}.")
        whole = _shape_for(arguments, shape)
        _require_same_axes(arguments, whole)
        if axis is None:
            along, remaining = ALL_ELEMENTS, whole[:0]
        elif axis in (-1, len(whole) - 1):
            along, remaining = EACH_ROW, whole[:-1]
        elif axis in (0, -2) and len(whole) == 2:
            along, remaining = EACH_COLUMN, whole[1:]
        else:
            raise InputError(f"shape {whole} cannot be reduced along axis {axis}. Reshape it to a matrix.")
        packed, kind = (packed_arguments(arguments), len(arguments)), REDUCTIONS[reduction]
        result = self._result(arguments, kind, out, remaining, dtype)
        self.device._call(
            "formula_reduce", self._handle, *packed, *_as_matrix(whole), kind, along, result._handle
        )
        return self._finished(result, arguments)

    def _result(
        self,
        arguments: Sequence[object],
        reduction: int,
        out: Array | None,
        shape: tuple[int, ...],
        chosen: DTypeLike | None,
    ) -> Array:
        if out is not None:
            dtype = out.dtype
        else:
            dtype = self._dtype(arguments, reduction) if chosen is None else _host.native(chosen)
        if dtype.kind == "b":
            require_truths(self._dtype(arguments, reduction))
        return result_array(self.device, out, shape, dtype)

    def _finished(self, result: Array, arguments: Sequence[object]) -> Array:
        if result.dtype.kind == "b" and (
            self._makes_bytes or any(isinstance(each, Array) and each.dtype == np.uint8 for each in arguments)
        ):
            make_truths(result)
        return result

    def _dtype(self, arguments: Sequence[object], reduction: int) -> np.dtype[Any]:
        key = reduction, *[value.dtype.num if isinstance(value, Array) else None for value in arguments]
        if key not in self._dtypes:
            asked = self._handle, packed_arguments(arguments), len(arguments), reduction
            self._dtypes[key] = _host.DTYPES[self.device._fetch(ctypes.c_int32, "formula_get_type", *asked)]
        return self._dtypes[key]
