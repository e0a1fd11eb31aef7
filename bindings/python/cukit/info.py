"""Descriptions of things. Each mirrors a struct of the C API, whose header explains its fields."""

import ctypes
import functools
import typing
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias, TypeVar

_U32: TypeAlias = Annotated[int, ctypes.c_uint32]
_U64: TypeAlias = Annotated[int, ctypes.c_uint64]
_Flag: TypeAlias = Annotated[bool, ctypes.c_uint32]
_Real: TypeAlias = Annotated[float, ctypes.c_double]
_Triple: TypeAlias = Annotated[tuple[int, ...], ctypes.c_uint32 * 3]
_Info = TypeVar("_Info")


@dataclass(frozen=True)
class DeviceInfo:
    id: Annotated[str, ctypes.c_char * 16]
    name: Annotated[str, ctypes.c_char * 128]
    memory_bytes: _U64
    l2_cache_bytes: _U64
    peak_bytes_per_s: _Real
    peak_f32_flop_per_s: _Real
    is_gpu: _Flag
    capability_major: _U32
    capability_minor: _U32
    multiprocessors: _U32
    cores_per_multiprocessor: _U32
    clock_khz: _U32
    memory_clock_khz: _U32
    warp_size: _U32
    max_threads_per_block: _U32
    max_threads_per_multiprocessor: _U32
    max_block: _Triple
    max_grid: _Triple
    max_shared_bytes: _U32
    has_watchdog: _Flag
    slice_ms: _U32
    max_blocks_per_multiprocessor: _U32
    registers_per_multiprocessor: _U32
    shared_bytes_per_multiprocessor: _U32


@dataclass(frozen=True)
class DeviceUsage:
    buffers: _U64
    kernels: _U64
    timers: _U64
    buffer_bytes: _U64
    pooled_bytes: _U64
    staging_bytes: _U64
    worker_process_id: _U64
    unfinished_launches: _U64


@dataclass(frozen=True)
class KernelInfo:
    argument_count: _U32
    max_threads_per_block: _U32
    static_shared_bytes: _U32
    registers: _U32
    local_bytes: _U32
    is_sliced: _Flag
    device: _U32
    may_print: _Flag


@dataclass(frozen=True)
class BufferInfo:
    count: _U64


@dataclass(frozen=True)
class PipelineInfo:
    input_columns: _U64
    output_columns: _U64
    channels: _U64
    input_type: _U32
    output_type: _U32
    input_count: _U32
    is_interleaved: _Flag
    has_state: _Flag


# With their reserved fields. These never change.
STRUCT_BYTES: dict[type, int] = {
    DeviceInfo: 320,
    DeviceUsage: 128,
    KernelInfo: 64,
    BufferInfo: 64,
    PipelineInfo: 96,
}


@functools.cache
def layout(kind: type) -> type[ctypes.Structure]:
    hints = typing.get_type_hints(kind, include_extras=True)
    fields = [(name, hint.__metadata__[0]) for name, hint in hints.items()]
    return type(kind.__name__, (ctypes.Structure,), {"_fields_": fields})


@functools.cache
def _converters(kind: type) -> list[tuple[str, Callable[[Any], Any]]]:
    decode = functools.partial(bytes.decode, errors="replace")
    return [(name, decode if hint is str else hint) for name, hint in typing.get_type_hints(kind).items()]


def parse(kind: type[_Info], struct: bytes) -> _Info:
    raw = layout(kind).from_buffer_copy(struct)  # type: ignore[arg-type]
    return kind(*[convert(getattr(raw, name)) for name, convert in _converters(kind)])  # type: ignore[arg-type]
