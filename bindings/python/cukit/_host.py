"""Host arrays, and their element types."""

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .errors import ArgumentError, InputError

HostArray: TypeAlias = NDArray[Any]
Order: TypeAlias = Literal["C", "F"]

# By cukit_type.
DTYPES = dict(
    enumerate(
        map(np.dtype, ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "c8", "c16"]), 1
    )
)
BYTES = 14
_TYPES = {dtype: code for code, dtype in DTYPES.items()} | {np.dtype(bool): 2}
RANGES: dict[np.dtype[Any], tuple[float, float]] = {
    dtype: (np.iinfo(dtype).min, np.iinfo(dtype).max)
    if dtype.kind in "iu"
    else (float(np.finfo(dtype).min), float(np.finfo(dtype).max))
    for dtype in DTYPES.values()
}


def native(dtype: DTypeLike) -> np.dtype[Any]:
    given = np.dtype(dtype)
    return given if given.isnative else given.newbyteorder("=")


def element_type(dtype: np.dtype[Any]) -> int:
    """Records are kept as bytes."""
    if code := _TYPES.get(dtype):
        return code
    if dtype.kind == "V" and dtype.itemsize and not dtype.hasobject and not dtype.subdtype:
        return BYTES
    raise ArgumentError(f"a device cannot hold elements of {dtype}. Use numbers, or records of them.")


def as_numpy(values: Any) -> HostArray:
    """Also takes other libraries' arrays from a GPU, which NumPy refuses."""
    if type(values) in (np.ndarray, float, int):
        return np.asarray(values)
    if isinstance(values, np.ma.MaskedArray) and np.any(values.mask):
        raise InputError("the array has masked elements. Pass array.filled(value).")
    if hasattr(values, "resolve_conj"):  # PyTorch
        return np.asarray(values.detach().cpu().resolve_conj().resolve_neg())
    if hasattr(values, "__cuda_array_interface__") and hasattr(values, "get"):  # CuPy
        return np.asarray(values.get())
    return np.asarray(values)


def _surely_fits(given: HostArray, dtype: np.dtype[Any]) -> bool:
    """Settles the usual cases more quickly than converting and comparing would."""
    lowest, highest = RANGES.get(dtype, (0, 1))
    is_integer = given.dtype.kind in "iu"
    if not given.shape and (is_integer or given.dtype.kind == "f" == dtype.kind):
        return bool(lowest <= given.item() <= highest)
    if np.can_cast(given.dtype, dtype):
        return True
    return (
        is_integer
        and dtype.kind in "iu"
        and given.size > 0
        and lowest <= int(given.min())
        and int(given.max()) <= highest
    )


def _as_records(values: Any, dtype: np.dtype[Any], order: Order) -> HostArray:
    """NumPy pairs the fields in order, and would wrap or cut a value that does not fit."""
    given: Any = values if isinstance(values, list | tuple) else as_numpy(values)
    is_typed = isinstance(given, np.ndarray) and given.dtype.kind == "V"
    if dtype.names and not (is_typed and given.dtype == dtype):
        records = given if is_typed else np.asarray(given, [(name, object) for name in dtype.names])
        for theirs, ours in zip(records.dtype.names or (), dtype.names, strict=False):
            if dtype[ours].base.kind in "biufcV":
                field = records[theirs]
                converted(field if is_typed else field.tolist(), native(dtype[ours].base))
    return np.asarray(given, dtype, order)


def _may_have_rounded(values: Any, given: HostArray) -> bool:
    """NumPy makes floats of a list such as [2**63 + 1, 1]."""
    is_inferred = isinstance(values, list | tuple) and given.dtype == np.float64
    return is_inferred and bool(np.any(abs(given) >= 2**53))


def converted(values: Any, dtype: np.dtype[Any], order: Order = "C") -> HostArray:
    """A contiguous array of `dtype`, with no copy if it is one. Only floating-point values may be rounded."""
    if dtype.kind == "V":
        return _as_records(values, dtype, order)
    given = as_numpy(values)
    if given.dtype == dtype:
        return np.asarray(given, order=order)
    if given.dtype.kind not in ("biufc" if dtype.kind == "c" else "biuf"):
        raise ArgumentError(f"values of {given.dtype} cannot become {dtype}.")
    if _surely_fits(given, dtype):
        return given.astype(dtype, order=order)
    if dtype.kind in "iu" and _may_have_rounded(values, given):
        given = np.asarray(values, object)
    try:
        with np.errstate(invalid="ignore", over="raise"):
            result = given.astype(dtype, order=order)
        if dtype.kind in "fc" or np.array_equal(result, given):
            return result
    except (FloatingPointError, OverflowError, ValueError):
        pass
    raise InputError(f"some of the values do not fit in {dtype}. Round or clip them first.")


def destination(
    out: HostArray | None, shape: tuple[int, ...], dtype: np.dtype[Any], order: Order = "C"
) -> HostArray:
    """The caller's array, if the library can write it as it is; or a new one."""
    if out is None:
        return np.empty(shape, dtype, order)
    if not isinstance(out, np.ndarray) or out.shape != shape or out.dtype != dtype:
        raise InputError(f"`out` must be a NumPy array of {dtype} with shape {shape}.")
    flags = out.flags
    if not (flags.writeable and (flags.c_contiguous if order == "C" else flags.f_contiguous)):
        raise InputError(f"`out` must be writable, and contiguous in {order} order.")
    return out
