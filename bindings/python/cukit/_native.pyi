from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeAlias

from numpy.typing import NDArray

from ._host import Order
from .arrays import Layout
from .device import Device

_Sizes: TypeAlias = SupportsIndex | Sequence[SupportsIndex] | None

VERSION: str

class Handle:
    _handle: int
    _is_released: bool
    @property
    def device(self) -> Device: ...
    def __init__(self, handle: int, device: Device = ..., /) -> None: ...
    def _release(self) -> None: ...

def address(array: NDArray[Any], /) -> int: ...
def indexed(whole: Layout, key: object, /) -> Layout | None: ...  # NumPy's basic indexing, or None
def is_interrupting() -> bool: ...  # this thread is in a signal handler, inside a call that waits
def pack(value: object, is_kernel: bool, /) -> bytes: ...  # a cukit_arg

# These return a status. The caller has checked each array's type, size and layout.
def create(  # then the handle. A buffer has a count; a matrix has rows, columns and an order.
    device: Handle, element: int, flags: int, /, *sizes: int
) -> tuple[int, int]: ...
def gemv_host(op: int, a: Handle, x: NDArray[Any], x_count: int, y: NDArray[Any], y_count: int, /) -> int: ...
def read(buffer: Handle, destination: NDArray[Any], count: int, /) -> int: ...
def view(  # then the handle, its order and whether it is packed; -1 if no handle suits. Numbers have 0 bytes.
    base: Handle, layout: Layout, record_bytes: int, /
) -> tuple[int, int, Order, bool]: ...
def wait(device: Handle, /) -> int: ...
def write(buffer: Handle, source: NDArray[Any], count: int, /) -> int: ...
def launch(  # -1 if an argument is not one of Python's own numbers, a handle, bytes or None
    kernel: Handle,
    arguments: tuple[object, ...],
    threads: _Sizes,
    grid: _Sizes,
    block: _Sizes,
    shared_bytes: int,
    timeout_ms: int,
    whole: bool,
    /,
) -> int: ...
