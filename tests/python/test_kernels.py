import dataclasses
import os
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from helpers import KERNELS, kernels_on, output_of

import cukit

HELLO = '__global__ void hello(int *x, int n) { printf("h\\xc3\\xa9llo %d\\n", n); }'


def test_each_kind_of_argument(device: cukit.Device) -> None:
    pairs = np.array([(3, 0.5), (4, 9.25)], np.dtype("i4,f8", align=True))
    out = device.zeros(6, np.float64)
    echo = kernels_on(device)["echo"]
    echo(
        out, pairs[0], device.array(pairs), None, 2**64 - 1, np.True_, grid=(1, 3), block=[1, 1, np.int64(2)]
    )
    assert out.numpy().tolist() == [1.5, 9.25, 1, 15, 1, 6]


def test_a_refusal_raises_and_changes_nothing(device: cukit.Device) -> None:
    scale, x = kernels_on(device)["scale"], device.array([1, 2], np.float32)
    for arguments in (x, 2), (x, 2, x), (np.ones(2), 2, 2), (device.zeros(2, int), 2, 2), (x, "2", 2):
        with pytest.raises(cukit.ArgumentError):
            scale(*arguments, threads=2)
    for count in 2.5, 2**31, 2**70, -(2**63) - 1:
        with pytest.raises(cukit.InputError, match="does not fit"):
            scale(x, 2, count, threads=2)
    for options in {}, {"threads": (2, 0)}, {"grid": 1, "block": 5000}, {"threads": 2, "timeout": 0}:
        with pytest.raises(cukit.InputError):
            scale(x, 2, 2, **options)
    with pytest.raises(OverflowError):
        scale(x, 2, 2, threads=-1)
    scale(x, np.float32(2), np.int8(2), threads=2)
    assert x.numpy().tolist() == [2, 4]


def test_errors_have_classes(device: cukit.Device) -> None:
    with pytest.raises(cukit.CompileError, match="oops") as raised:
        device.compile("__global__ void f() { oops; }", "f")
    assert raised.value.status == "CUKIT_ERROR_COMPILE"
    with pytest.raises(cukit.FileError, match="absent"):
        device.compile_file("absent.cu", "f")
    with pytest.raises(cukit.InputError, match="NUL"):
        device.compile("\0", "f")
    with pytest.raises(cukit.Error, match="abacus"):
        cukit.open("abacus")
    with cukit.open() as other:
        x = other.zeros(1)
    with pytest.raises(cukit.InputError, match="closed"):
        x.numpy()


def test_variables_timers_and_descriptions(device: cukit.Device) -> None:
    count = kernels_on(device)["count"]
    calls = count.variable("calls", np.int32)
    with device.timer() as timer:
        count(grid=2, block=3)
    assert timer.seconds > 0 and int(calls) == 6 and count.progress == 1
    count.reset_variables()
    assert int(calls) == 0
    assert count.info.argument_count == 0 and not count.info.may_print
    assert device.info.warp_size == 32 and device.info.name in [each.name for each in cukit.devices()]


def test_checking_finds_a_read_past_the_end() -> None:
    with cukit.open("cpu", check=True) as device:
        shift = device.compile("__global__ void shift(int *x) { x[0] = x[10]; }", "shift")
        x = device.zeros(10, np.int32)
        shift(x, grid=1, block=1)
        with pytest.raises(cukit.FaultError, match="in block 0, thread 0"):
            x.numpy()


def test_recovery() -> None:
    with cukit.open() as device:
        kernels = kernels_on(device)
        kept, lost = device.array([1], np.float32, restore=True), device.zeros(1, np.int32)
        for name, options, kind in ("fault", {}, cukit.FaultError), ("hang", {"timeout": 0.05}, TimeoutError):
            kernels[name](lost, threads=1, **options)
            with pytest.raises(kind, match=rf"(?s){name}.*device\.recover\(\)"):
                lost.numpy()
            device.recover()
            for _ in range(2):
                with pytest.raises(kind, match="lost"):
                    lost.numpy()
            lost.write(0)
            kernels["scale"].reset_variables()
            kernels["scale"](kept, 3, 1, threads=1)
            assert float(kept) == 3


@pytest.mark.parametrize("waits_in", ["numpy", "wait"])
def test_ctrl_c_interrupts_a_wait_that_lets_other_threads_run(waits_in: str) -> None:
    with cukit.open(timeout=20) as device:
        x = device.zeros(1, np.int32)
        kernels_on(device)["hang"](x, threads=1)
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        with pytest.raises(KeyboardInterrupt):
            x.numpy() if waits_in == "numpy" else device.wait()
        with pytest.raises(cukit.CancelledError, match="cancelled"):
            device.wait()
        device.recover()
        x.write(4)
        assert int(x) == 4


def test_a_write_that_converts_waits_for_no_kernel(monkeypatch: pytest.MonkeyPatch) -> None:
    with cukit.open() as device:
        monkeypatch.setattr(device, "info", dataclasses.replace(device.info, is_gpu=True))
        x, values = device.zeros(300_001), np.arange(300_001.0)
        assert device.usage.unfinished_launches == 0
        kernels_on(device)["hang"](device.zeros(1, np.int32), threads=1)
        x.write(values)
        assert x.numpy().tolist() == values.tolist()
        assert device.usage.unfinished_launches == 1
        assert not device._own_formulas


def test_a_signal_handler_that_does_not_raise_cancels_nothing() -> None:
    with cukit.open(timeout=0.5) as device:
        kernels_on(device)["hang"](device.zeros(1, np.int32), threads=1)
        handled = []
        earlier = signal.signal(signal.SIGUSR1, lambda *_: handled.append(device.usage.worker_process_id))
        threading.Timer(0.02, os.kill, (os.getpid(), signal.SIGUSR1)).start()
        with pytest.raises(cukit.TimeoutError):
            device.wait()
        time.sleep(0)
        signal.signal(signal.SIGUSR1, earlier)
        assert handled


def test_futures(device: cukit.Device) -> None:
    assert device.when_done(device.array([1])).result(20) is None
    with cukit.open(timeout=20) as own:
        kernels_on(own)["hang"](own.zeros(1, np.int32), threads=1)
        future = own.when_done()
        assert not future.done()
        own.cancel()
        assert isinstance(future.exception(20), cukit.CancelledError)


def test_printf_reaches_sys_stdout(device: cukit.Device, capsys: pytest.CaptureFixture[str]) -> None:
    hello, x = device.compile(HELLO, "hello"), device.zeros(1, np.int32)
    hello(x, 1, grid=1, block=1)
    x.numpy()
    assert capsys.readouterr().out == "héllo 1\n"
    hello(x, 2, grid=1, block=2)
    device.wait()
    assert capsys.readouterr().out == "héllo 2\n" * 2


def test_a_script_may_end_with_work_unfinished() -> None:
    script = f"""
import cukit
printing, hanging = cukit.open(), cukit.open(timeout=20)
printing.compile({HELLO!r}, "hello")(None, 3, grid=1, block=1)
hanging.compile_file({str(KERNELS)!r}, "hang")(hanging.zeros(1, "i4"), threads=1)
hanging.when_done()
"""
    assert output_of("-X", "utf8", "-c", script) == "héllo 3\n"


def test_an_extension(device: cukit.Device) -> None:
    name = "sgemv_cublas.so" if device.info.is_gpu else "sgemv_cpu.so"
    sgemv = device.load(Path(os.environ["CUKIT_BUILD"], "examples/extension", name), "sgemv")
    a, x, y = device.array([[1, 2], [3, 4]], "f4"), device.array([1, 10], "f4"), device.zeros(2)
    sgemv(a, x, y)
    assert y.numpy().tolist() == [21, 43]
    sgemv(x, x, y)
    with pytest.raises(cukit.ExtensionError, match="2 by 2"):
        device.wait()
