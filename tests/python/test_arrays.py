import dataclasses
import gc

import numpy as np
import pytest
from helpers import kernels_on
from numpy.testing import assert_array_equal

import cukit
from cukit import _uploads

DTYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "c8", "c16", ">f4", "i2,f8"]


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("shape", [(), (0,), (7,), (3, 0), (3, 5), (2, 3, 4), (40001,)])
def test_round_trip(device: cukit.Device, dtype: str, shape: tuple[int, ...]) -> None:
    values = (np.arange(np.prod(shape, dtype=int)) % 100).astype(dtype).reshape(shape)
    x = device.array(values)
    assert (x.shape, x.size, x.nbytes) == (shape, values.size, values.nbytes)
    assert_array_equal(x.numpy(), values)
    assert_array_equal(x.copy().numpy(), values)


def test_kernels_see_c_order_however_the_source_lay(device: cukit.Device) -> None:
    whole = np.arange(60.0).reshape(6, 10)
    for values in np.asfortranarray(whole), whole[::-2, 1::3], np.broadcast_to(whole[0], (4, 10)):
        assert_array_equal(device.array(values).reshape(-1).numpy(), values.ravel())
    assert_array_equal(device.array(whole, order="F").T.reshape(-1).numpy(), whole.ravel("F"))


@pytest.mark.parametrize("order", ["C", "F"])
def test_views_read_and_write_as_numpys_do(
    device: cukit.Device, random: np.random.Generator, order: str
) -> None:
    def part(size: int, steps: list[int]) -> int | slice:
        start, stop = (int(end) for end in random.integers(-size - 1, size + 2, 2))
        return start % size if random.random() < 0.3 else slice(start, stop, int(random.choice(steps)))

    model = np.arange(99, dtype=np.int16).reshape(9, 11)
    x = device.array(model, order=order)
    for _ in range(300):
        rows = part(9, [1, 1, 2] if order == "C" else [1])
        key = rows, part(11, [1, 2, -1, -3] if isinstance(rows, int) else [1])
        assert_array_equal(x[key].numpy(), model[key])
        assert_array_equal(x[key].T.numpy(), model[key].T)
        x[key] = model[key] = random.integers(0, 999, model[key].shape if random.random() < 0.7 else ())
        assert_array_equal(x.numpy(), model)


def test_indexing_agrees_with_numpy(device: cukit.Device) -> None:
    model = np.arange(120).reshape(2, 3, 4, 5)
    x = device.array(model)
    for key in np.s_[
        (),
        ...,
        -1,
        (1, ..., 2, 3, 4),
        (np.int8(1), np.array(2)),
        (..., 1, 2, 0, 4),
        (0, 1, slice(9, 2)),
        :: 10**30,
    ]:
        assert_array_equal(x[key].numpy(), model[key], strict=True)
    for key in 2, -3, 10**30, (0, 0, 0, 0, 0), (..., ...):
        with pytest.raises(IndexError):
            x[key]
    for key in True, None, 1.0, np.array([1]), (0, "1"):
        with pytest.raises(cukit.ArgumentError):
            x[key]
    with pytest.raises(ValueError, match="zero"):
        x[::0]
    with pytest.raises(ValueError, match="reshape"):
        x.reshape(7, -1)


def test_copies_between_views_stay_on_the_device(
    device: cukit.Device, monkeypatch: pytest.MonkeyPatch
) -> None:
    model = np.arange(99, dtype=np.int16).reshape(9, 11)
    x = device.array(model)
    with monkeypatch.context() as patched:
        patched.delattr(cukit.Array, "numpy")
        for each in x, model:
            each[1:4, 2:7] = each[2:7, 0:3].T
            each[8, ::-1] = each[0]
            each[:, 5:6] = each[:, 9:10]
            each[::2, 10] = 7
    assert_array_equal(x.numpy(), model)


def test_a_gpu_turns_a_large_matrix_itself(device: cukit.Device, monkeypatch: pytest.MonkeyPatch) -> None:
    values = np.arange(700 * 801, dtype=np.int16).reshape(700, 801)
    monkeypatch.setattr(device, "info", dataclasses.replace(device.info, is_gpu=True))
    assert _uploads.write_as_it_lies(device.zeros((801, 700), np.int16), values.T)
    assert_array_equal(device.array(values.T).numpy(), values.T)
    assert_array_equal(device.array(values, order="F").numpy(), values)


@pytest.mark.parametrize("order", ["C", "F"])
def test_a_large_view_is_written_as_it_lies(device: cukit.Device, order: str) -> None:
    whole = np.arange(900 * 1001, dtype=np.int32).reshape(900, 1001, order=order)
    line = whole.ravel(order)
    records = np.rec.fromarrays([line, line.astype("u1")])
    gathered = line[1::3], line[::-1], line[-2::-5], whole[3:, 5:-7]
    others = whole[::2, ::2], whole[::-1, ::-1], np.asarray(records.f0), np.broadcast_to(line[7], 99_999)
    for values in gathered:
        assert _uploads.write_as_it_lies(device.zeros(values.shape, np.int32, order=order), values)
    for values in gathered + others:
        assert_array_equal(device.array(values, order=order).numpy(), values)
        assert_array_equal(device.array(values, order="F" if order == "C" else "C").numpy(), values)
    x = device.zeros(2 * line[1::3].size, np.int32)
    x[::-2] = line[1::3]
    assert_array_equal(x.numpy()[::-2], line[1::3])


@pytest.mark.parametrize(
    ("source", "target"), [("f8", "f4"), ("i8", "i2"), ("u8", "f4"), ("i2", "f8"), ("i4", "i8"), ("u1", "u8")]
)
def test_a_gpu_converts_a_large_array_as_the_host_would(
    device: cukit.Device, monkeypatch: pytest.MonkeyPatch, source: str, target: str
) -> None:
    monkeypatch.setattr(device, "info", dataclasses.replace(device.info, is_gpu=True))
    rng, shape = np.random.default_rng(3), (513, 700)
    if source == "f8":
        values = rng.normal(size=shape) * 10.0 ** rng.integers(-50, 37, shape)
        values[0, :2] = np.nan, np.finfo(target).max
    else:
        limits = np.iinfo(source if np.can_cast(source, target) or target[0] == "f" else target)
        values = rng.integers(limits.min, limits.max, shape, source, endpoint=True)
        values[0, :2] = limits.min, limits.max
    x = device.zeros(shape, target)
    assert _uploads.write_as_it_lies(x, values)
    assert_array_equal(x.numpy(), values.astype(target))
    assert_array_equal(device.array(values, target).numpy(), values.astype(target))


@pytest.mark.parametrize(
    ("source", "target", "value"), [("f8", "f4", -1e39), ("i8", "i2", 32768), ("i8", "i2", -32769)]
)
def test_a_large_array_that_does_not_fit_changes_nothing(
    device: cukit.Device, monkeypatch: pytest.MonkeyPatch, source: str, target: str, value: float
) -> None:
    monkeypatch.setattr(device, "info", dataclasses.replace(device.info, is_gpu=True))
    x, values = device.zeros(300_001, target), np.ones(300_001, source)
    values[-1] = value
    with pytest.raises(cukit.InputError, match="do not fit"):
        x.write(values)
    assert not x.numpy().any()


def test_a_large_matrix_is_turned_and_converted_with_no_compiler(monkeypatch: pytest.MonkeyPatch) -> None:
    values = np.arange(700 * 801, dtype=np.int16).reshape(700, 801)
    monkeypatch.setenv("CUKIT_CXX", "no-such-compiler")
    with cukit.open("cpu") as own:
        monkeypatch.setattr(own, "info", dataclasses.replace(own.info, is_gpu=True))
        assert_array_equal(own.array(values.T).numpy(), values.T)
        assert_array_equal(own.array(values, "f4").numpy(), values)


def test_recovery_restores_a_fill_with_gaps() -> None:
    with cukit.open() as own:
        x = own.zeros(4, restore=True)
        x[1::2] = 5
        kernels_on(own)["fault"](own.zeros(1, np.int32), threads=1)
        with pytest.raises(cukit.FaultError):
            own.wait()
        own.recover()
        assert x.numpy().tolist() == [0, 5, 0, 5]


def test_values_convert_up_to_the_limits_of_a_type(device: cukit.Device) -> None:
    for dtype, good, bad in ("i1", -128, -129), ("u8", 2**64 - 1, -1), ("f2", 65504, 1e5), ("?", 1, 2):
        for form in (lambda value: value), (lambda value: [value] * 2):
            assert (device.array(form(good), dtype).numpy() == good).all()
            with pytest.raises(cukit.InputError, match="do not fit"):
                device.array(form(bad), dtype)


def test_refuses_what_would_be_wrong(device: cukit.Device) -> None:
    x = device.array([[1, 2], [3, 4]], np.int8)
    for values in 300, 0.5, np.nan, 1j, [1, 2, 3, 4], "1", np.ma.masked_equal([[1, 2], [3, 4]], 2):
        with pytest.raises(cukit.InputError):
            x.write(values)
    for out in (
        np.empty(4, np.int8),
        np.empty((2, 2)),
        np.empty((2, 2), np.int8).T,
        np.broadcast_to(np.int8(0), (2, 2)),
    ):
        with pytest.raises(cukit.InputError):
            x.numpy(out)
    for make in (
        (lambda: device.zeros(-1)),
        (lambda: device.array([None])),
        (lambda: x[[0]]),
        (lambda: x[::-1]),
        (lambda: device.array([1e300], "f4")),
    ):
        with pytest.raises(cukit.InputError):
            make()
    with pytest.raises(IndexError):
        x[2]
    with pytest.raises(cukit.OutOfMemoryError):
        device.zeros((2**31, 2**31))
    assert x.numpy().tolist() == [[1, 2], [3, 4]]


def test_dropped_objects_are_freed() -> None:
    device = cukit.open()
    x, timer = device.zeros(1000), device.timer()
    view = x[10:]
    assert (device.usage.buffers, device.usage.timers) == (2, 1)
    del x, timer
    assert view.numpy().sum() == 0
    del view
    assert (device.usage.buffers, device.usage.timers, device.usage.buffer_bytes) == (0, 0, 0)

    x, worker = device.array([5]), device.usage.worker_process_id
    del device
    assert int(x) == 5
    del x
    with pytest.raises(FileNotFoundError):
        open(f"/proc/{worker}/status").close()


def test_a_shared_array_is_mapped_with_no_copy(device: cukit.Device) -> None:
    x = device.zeros((2, 500), shared=True)
    double = device.formula("2 * x", "x")
    with x.map("replace") as view:
        view[:] = np.arange(500)
        address = view.ctypes.data
    with x[0].map() as half:
        double(x[1], out=x[1])
        with pytest.raises(cukit.InputError, match="mapped"):
            double(x, out=x)
        half[0] = 7
    with x.map("read") as view:
        assert view.ctypes.data == address and not view.flags.writeable
        assert (view[0, 0], view[0, 499], view[1, 499]) == (7, 499, 998)
    with pytest.raises(ValueError, match="read-only"):
        half[0] = 1
    with pytest.raises(cukit.ArgumentError, match="shared=True"), device.zeros(1).map():
        pass
    with device.zeros(0, shared=True).map() as view:
        assert view.shape == (0,)


@pytest.mark.parametrize("closes_while_mapped", [False, True])
def test_a_mapped_array_outlives_its_device(closes_while_mapped: bool) -> None:
    device = cukit.open()
    with device.zeros(1 << 20, shared=True).map() as view:
        view[:] = 3
        part = view[1000:]
        if closes_while_mapped:
            device.close()
    device.close()
    del view, device
    gc.collect()
    assert part.min() == 3


def test_a_records_fields_must_fit(device: cukit.Device) -> None:
    records = device.zeros(1, [("count", "i1"), ("pair", "f4", 2)])
    wide = np.dtype([("count", "i8"), ("pair", "f8", 2)])
    records.write(np.array([(100, (1.5, 2))], wide))
    records.write([(100, (1.5, 2))])
    too_wide = [np.array([values], wide) for values in [(300, (1, 2)), (1, (1e300, 2))]]
    for values in [*too_wide, [(300, (1, 2))], [(1.5, (1, 2))], (1, (1e300, 2)), np.array([300])]:
        with pytest.raises(cukit.InputError, match="do not fit"):
            records.write(values)
    assert records.numpy()["count"] == 100


def test_a_list_of_long_integers_keeps_its_digits(device: cukit.Device) -> None:
    assert device.array([2**63 + 1, 1], np.uint64).numpy().tolist() == [2**63 + 1, 1]
    assert device.array([2**53 + 1, 1.0], np.int64).numpy().tolist() == [2**53 + 1, 1]
    for other in [-1, 0.5, np.nan, np.inf]:
        with pytest.raises(cukit.InputError, match="do not fit"):
            device.array([2**63 + 1, other], np.uint64)
