"""Large writes that need no copy on the host: the library gathers, and a GPU turns or converts."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _host, _native
from ._host import HostArray
from ._library import ALL_ELEMENTS, REDUCTIONS
from .errors import OutOfMemoryError, UnavailableError

if TYPE_CHECKING:
    from .arrays import Array

FEWEST_ELEMENTS = 1 << 16
_FEWEST_CONVERTED = 1 << 18
_CONVERTIBLE = {dtype for dtype in _host.DTYPES.values() if dtype.kind != "c" and dtype != np.float16}
_NAMES = b"x, lowest, highest"
_OUTSIDE = b"x < f64(lowest) || x > f64(highest)"


def write_as_it_lies(target: Array, values: HostArray) -> bool:
    """Returns whether it did. If not, the host must: it has the rules, and needs no compiler."""
    if values.shape != target.shape or target._record_bytes:
        return False
    if not values.flags.forc:
        return _gather(target, values)
    is_in_order = values.flags[target.order]
    if not target.device.info.is_gpu or target._is_restored or (is_in_order and values.dtype == target.dtype):
        return False
    if target.device.usage.unfinished_launches:  # which could keep the write waiting
        return False
    with suppress(OutOfMemoryError, UnavailableError):
        return _convert(target, values) if is_in_order else _transpose(target, values)
    return False


def _gather(target: Array, values: HostArray) -> bool:
    """For every nth element of a vector, or part of a matrix."""
    if values.dtype != target.dtype or any(stride % values.itemsize for stride in values.strides):
        return False
    steps = [stride // values.itemsize for stride in values.strides]
    if values.ndim == 1 and steps[0]:
        lowest = _native.address(values if steps[0] > 0 else values[-1:])
        target.device._call("vector_write", target._handle, 0, lowest, values.size, steps[0])
        return True
    along = 1 if target.order == "C" else 0
    if values.ndim != 2 or steps[along] != 1 or steps[1 - along] < values.shape[along]:
        return False
    first = _native.address(values)
    target.device._call("matrix_write", target._handle, 0, 0, first, *values.shape, steps[1 - along])
    return True


def _transpose(target: Array, values: HostArray) -> bool:
    if target.ndim != 2 or values.dtype != target.dtype:
        return False
    target._copy_from(target.device.array(values, order="F" if target.order == "C" else "C"))
    return True


def _converts_like_the_host(source: np.dtype[Any], target: np.dtype[Any]) -> bool:
    """Given values within the target's range, whose limits must then be exact as doubles."""
    return (
        {source, target} <= _CONVERTIBLE
        and (source.kind != "f" or target.kind == "f")
        and (target.itemsize < 8 or np.can_cast(source, target))
    )


def _convert(target: Array, values: HostArray) -> bool:
    if values.size < _FEWEST_CONVERTED or not target._is_packed or target.order != "C":
        return False
    if not _converts_like_the_host(values.dtype, target.dtype):
        return False
    device = target.device
    given = device.array(values.reshape(-1))
    arguments = b"".join(
        _native.pack(each, False) for each in (given, *map(float, _host.RANGES[target.dtype]))
    )
    operands = arguments, 3, 1, values.size
    if not np.can_cast(values.dtype, target.dtype):
        any_outside = device.zeros((), np.uint8)
        device._call(
            "formula_reduce",
            device._own_formula(_OUTSIDE, _NAMES),
            *operands,
            REDUCTIONS["max"],
            ALL_ELEMENTS,
            any_outside._handle,
        )
        if any_outside:
            return False
    flat = target.reshape(-1)
    device._call("formula_run", device._own_formula(b"x", _NAMES), *operands, flat._handle)
    return True
