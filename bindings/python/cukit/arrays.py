"""Arrays on a device."""

from __future__ import annotations

import ctypes
import functools
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _host, _native, _uploads, blas
from ._host import HostArray, Order
from ._library import c_size, functions
from .errors import ArgumentError, InputError

if TYPE_CHECKING:
    from .device import Device

Layout: TypeAlias = tuple[int, tuple[int, ...], tuple[int, ...]]
"""Where an array lies in its buffer: its first element, shape and strides, all in elements."""

RESTORE, SHARED = 1, 2
_NO_BYTES = np.dtype([])
_MAP_MODES = {"read": 1, "change": 2, "replace": 3}


class Array(_native.Handle):
    """A NumPy-like array on a device, made by `Device.array` or `Device.zeros`. It is freed when dropped."""

    __slots__ = (
        "_base",
        "_count",
        "_is_packed",
        "_is_restored",
        "_layout",
        "_record_bytes",
        "dtype",
        "order",
        "shape",
    )

    def __init__(
        self, device: Device, handle: int, shape: tuple[int, ...], dtype: np.dtype[Any], order: Order = "C"
    ) -> None:
        super().__init__(handle, device)
        self.shape = shape
        self.dtype = dtype
        self.order = order
        self._record_bytes = dtype.itemsize if dtype.kind == "V" else 0
        self._count = math.prod(shape) * (self._record_bytes or 1)  # of the C buffer's elements
        self._is_restored = False
        self._is_packed = True
        self._base: Array | None = None  # the whole array, if this is a view
        self._layout: Layout | None = None  # within that

    @staticmethod
    def _create(
        device: Device, shape: tuple[int, ...], dtype: np.dtype[Any], order: Order = "C", flags: int = 0
    ) -> Array:
        element = _host.element_type(dtype)
        if len(shape) == 2 and element != _host.BYTES:
            status, handle = _native.create(device, element, flags, *shape, order == "F")
        else:
            count = c_size(math.prod(shape) * (dtype.itemsize if element == _host.BYTES else 1))
            status, handle = _native.create(device, element, flags, count)
        if status:
            device._check(status)
        made = Array(device, handle, shape, dtype, order if len(shape) > 1 else "C")
        made._is_restored = flags & RESTORE != 0
        return made

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    @property
    def address(self) -> int:
        """Its address on the device, for a table of pointers. Recovery changes it."""
        return self.device._fetch(ctypes.c_uint64, "buffer_get_address", self._handle)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array of no dimensions has no length")
        return self.shape[0]

    def __repr__(self) -> str:
        return f"<cukit.Array {self.shape} of {self.dtype} on {self.device.info.id}>"

    def __copy__(self) -> Array:
        return self.copy()

    # Contents

    def numpy(self, out: HostArray | None = None) -> HostArray:
        """Waits for the work that writes it, and copies it to the host. Reusing `out` is quicker."""
        result = _host.destination(out, self.shape, self.dtype, self.order)
        self.device._waited(
            _native.read(self, result, self._count) if self._is_packed else self._move("read", result)
        )
        return result

    def item(self) -> Any:
        """Its one element, as a Python number."""
        return self.numpy().item()

    def __float__(self) -> float:
        return float(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __bool__(self) -> bool:
        return bool(self.item())

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> HostArray:
        if copy is False:
            raise InputError("reading an array copies it. Use map() on a shared array instead.")
        return np.asarray(self.numpy(), dtype)

    def write(self, values: ArrayLike) -> None:
        """Copies from any array of the same shape, or fills it with one value."""
        if isinstance(values, Array) and values.device is self.device:
            return self._copy_from(values)
        is_large = type(values) is np.ndarray and values.size >= _uploads.FEWEST_ELEMENTS
        if is_large and _uploads.write_as_it_lies(self, np.asarray(values)):
            return None
        source = _host.converted(values, self.dtype, self.order)
        if not source.shape and not self._record_bytes:
            return self.device._call("matrix_fill", self._handle, _native.address(source))
        if not source.shape:
            source = np.full(self.shape, source, self.dtype, self.order)
        self._require_shape(source.shape)
        self.device._check(
            _native.write(self, source, self._count) if self._is_packed else self._move("write", source)
        )

    def copy(self) -> Array:
        """A new array on the same device, with no gaps."""
        result = Array._create(self.device, self.shape, self.dtype, self.order)
        result._copy_from(self)
        return result

    def _require_shape(self, shape: tuple[int, ...]) -> None:
        if shape != self.shape:
            raise InputError(f"values of shape {shape} cannot replace an array of shape {self.shape}.")

    def _move(self, verb: str, host: HostArray) -> int:
        if self.ndim == 1:
            return functions[f"vector_{verb}"](self._handle, 0, _native.address(host), self.size, 1)
        return functions[f"matrix_{verb}"](self._handle, 0, 0, _native.address(host), *self.shape, 0)

    def _copy_from(self, source: Array) -> None:
        self._require_shape(source.shape)
        if source.dtype != self.dtype:
            raise ArgumentError(f"a copy cannot turn {source.dtype} into {self.dtype}. Use a formula.")
        if self._is_packed and source._is_packed and self.order == source.order:
            self.device._call("buffer_copy", self._handle, 0, source._handle, 0, self._count)
        elif self.ndim <= 2 and not self._record_bytes:
            self.device._call("blas_copy", source._handle, self._handle)
        else:
            self.write(source.numpy())

    @contextmanager
    def map(self, mode: Literal["read", "change", "replace"] = "change") -> Iterator[HostArray]:
        """Gives a shared array's own memory, once the work on it has finished. Work on it is refused until
        the block ends. After that the NumPy array is still safe to touch, but its values mean nothing."""
        if mode not in _MAP_MODES:
            raise InputError(f"{mode!r} is not a way to map. Use one of {', '.join(_MAP_MODES)}.")
        device = self.device
        memory = _MappedMemory(device._make("buffer_anchor", self._handle))
        pointer = device._fetch(ctypes.c_size_t, "buffer_map", self._handle, 0, self._count, _MAP_MODES[mode])
        try:
            device._waited(0)
            memory.__array_interface__ = {
                "version": 3,
                "shape": (self.nbytes,),
                "typestr": "|u1",
                "data": (pointer, mode == "read"),
            }
            raw = np.asarray(memory) if pointer else np.empty(0, np.uint8)
            view = raw.view(self.dtype).reshape(self.shape, order=self.order)
            try:
                yield view
            finally:
                view.flags.writeable = raw.flags.writeable = False
        finally:
            if not device.closed:
                device._call("buffer_unmap", self._handle, pointer)

    # Views

    def _place(self) -> Layout:
        return self._layout or (0, self.shape, _packed_strides(self.shape, self.order))

    def _view(self, layout: Layout) -> Array:
        base = self if self._base is None else self._base
        status, handle, order, is_packed = _native.view(base, layout, self._record_bytes)
        if status < 0:
            raise InputError("a view may have gaps only as a vector of numbers, or between a matrix's lines.")
        if status:
            self.device._check(status)
        view = Array(self.device, handle, layout[1], self.dtype, order)
        view._base, view._layout, view._is_packed = base, layout, is_packed
        view._is_restored = base._is_restored
        return view

    def __getitem__(self, key: Any) -> Array:
        """A view, even of one element."""
        if layout := _native.indexed(self._place(), key):
            return self._view(layout)
        raise ArgumentError("an array on a device is indexed only by integers, slices and `...`.")

    def __setitem__(self, key: Any, values: ArrayLike) -> None:
        self[key].write(values)

    @property
    def T(self) -> Array:
        """A transposed view. No element moves, so a kernel sees the same memory as before."""
        first, shape, strides = self._place()
        return self._view((first, shape[::-1], strides[::-1]))

    def reshape(self, *shape: int | Sequence[int]) -> Array:
        """A view with another shape, in which one size may be -1."""
        require_row_major(self)
        resolved = np.empty(self.shape, _NO_BYTES).reshape(*shape).shape  # type: ignore[arg-type]
        return self._view((self._place()[0], resolved, _packed_strides(resolved, "C")))

    @overload
    def __matmul__(self, other: Array) -> Array: ...
    @overload
    def __matmul__(self, other: HostArray) -> HostArray: ...
    def __matmul__(self, other: Array | HostArray) -> Array | HostArray:
        """With a NumPy vector, the product comes straight back to the host."""
        if not isinstance(other, Array):
            return blas.gemv_host(self, other)
        if self.ndim == 2:
            return blas.gemm(self, other) if other.ndim == 2 else blas.gemv(self, other)
        if other.ndim == 2:
            return blas.gemv(other, self, op="T")
        return blas.gemv(self._as_row(), other).reshape(())

    def _as_row(self) -> Array:
        if self.ndim != 1:
            raise InputError(f"`@` takes vectors and matrices, not an array of shape {self.shape}.")
        return (self if self._is_packed else self.copy()).reshape(1, self.size)


class _MappedMemory(_native.Handle):
    """The base of a mapped NumPy array. Its handle keeps the memory, even when the device is closed."""

    __array_interface__: dict[str, Any]


@functools.lru_cache(256)
def _packed_strides(shape: tuple[int, ...], order: Order) -> tuple[int, ...]:
    return tuple(math.prod(shape[axis + 1 :] if order == "C" else shape[:axis]) for axis in range(len(shape)))


def require_row_major(*values: object) -> None:
    for value in values:
        if isinstance(value, Array) and not (value._is_packed and value.order == "C"):
            raise InputError("this needs an array in C order with no gaps. Assign it to a new one first.")


def require_truths(dtype: np.dtype[Any]) -> None:
    """For values that go into a bool array, which the library takes for bytes. A comparison gives u8."""
    if dtype != np.uint8:
        raise ArgumentError(f"a bool array cannot hold these {dtype} values. Compare them, as in `x != 0`.")


def make_truths(result: Array) -> None:
    """Turns the bytes that have gone into a bool array into 0 or 1, as NumPy would."""
    flat, formula = result.reshape(-1), result.device._own_formula(b"x != 0", b"x")
    result.device._call("formula_run", formula, _native.pack(flat, False), 1, 1, flat.size, flat._handle)


def result_array(device: Device, out: Array | None, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    """The caller's array, which may be of any type; or a new one."""
    if out is None:
        return Array._create(device, shape, dtype)
    if not isinstance(out, Array) or out.shape != shape:
        raise InputError(f"`out` must be a cukit.Array of shape {shape}.")
    require_row_major(out)
    return out
