from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_allclose

import cukit
from cukit import blas


def noise(random: np.random.Generator, shape: tuple[int, ...], dtype: str) -> np.ndarray:
    values = random.normal(size=shape) + 1j * random.normal(size=shape)
    return (values if np.dtype(dtype).kind == "c" else values.real).astype(dtype)


def assert_close(actual: object, wanted: object) -> None:
    assert np.shape(actual) == np.shape(wanted)
    assert_allclose(np.asarray(actual), wanted, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("dtype", ["f4", "f8", "c8", "c16"])
def test_blas(device: cukit.Device, random: np.random.Generator, dtype: str) -> None:
    a, b, x, y = (noise(random, shape, dtype) for shape in [(5, 7), (7, 3), (7,), (5,)])
    A, B, X, Y = device.array(a), device.array(b, order="F"), device.array(x), device.array(y)
    assert_close(A @ X, a @ x)
    assert_close(A @ x, a @ x)
    assert_close(Y @ A, y @ a)
    assert_close(A @ B, a @ b)
    assert_close(B.T @ A.T[:, 1:4], b.T @ a.T[:, 1:4])
    assert_close(X[::-2] @ Y[1:], x[::-2] @ y[1:])
    assert_close(blas.gemv_host(A, y, op="H"), a.conj().T @ y)
    assert_close(blas.gemm_host(device, a, a, np.ones((7, 7), dtype), op_a="T", beta=2), a.T @ a + 2)
    assert_close(blas.gemm_host(device, a.T, np.asfortranarray(a)), a.T @ a)
    assert_close(blas.gemm_host(device, a.T, a.T, op_a="H", op_b="N"), a.conj() @ a.T)
    assert_close(blas.gemm_host(device, a.T, a.T, op_b="T"), a.T @ a)
    assert_close(blas.dot(X, A[2], conjugate=np.True_), np.vdot(x, a[2]))  # type: ignore[arg-type]
    sizes = abs(x.real) + abs(x.imag)
    assert_close(
        [blas.nrm2(X), blas.asum(X), blas.iamax(X)], [np.linalg.norm(x), sizes.sum(), sizes.argmax()]
    )
    factor = 2j if x.dtype.kind == "c" else 2
    blas.scal(factor, Y)
    blas.axpy(3, A[:, 1], Y)
    assert_close(blas.gemv(A, X, Y, alpha=factor, beta=-1), factor * a @ x - factor * y - 3 * a[:, 1])
    for wrong in Y, y, A:
        with pytest.raises(cukit.InputError):
            A @ wrong


def test_formulas(device: cukit.Device, random: np.random.Generator) -> None:
    x, weights = noise(random, (4, 6), "f4"), noise(random, (6,), "f4")
    X, W = device.array(x), device.array(weights)
    formula = device.formula("a * x * w[column]", "a, x, w")
    assert_close(formula(2.5, X, W), 2.5 * x * weights)
    assert_close(formula.reduce("sum", 2.5, X, W), (2.5 * x * weights).sum())
    assert_close(formula.reduce("max", 2.5, X, W, axis=0), (2.5 * x * weights).max(0))
    assert_close(formula.reduce("argmin", 2.5, X, W, axis=1), (x * weights).argmin(1))
    assert_close(device.formula("10 * row + column")(shape=(2, 2), dtype="i2"), [[0, 1], [10, 11]])
    for wrong in X.T, X[:, 1:]:
        with pytest.raises(cukit.InputError, match="C order"):
            formula(1, wrong, W)


@pytest.mark.parametrize("name", cukit.fft.__all__)
def test_transforms(device: cukit.Device, random: np.random.Generator, name: str) -> None:
    x = noise(random, (2, 6, 10), "f4" if name.startswith("r") else "c8")
    x = np.fft.rfft2(x.real).astype("c8") if name.startswith("ir") else x
    assert_close(getattr(cukit.fft, name)(device.array(x)), getattr(np.fft, name)(x))
    with pytest.raises(cukit.ArgumentError):
        getattr(cukit.fft, name)(device.zeros((4, 4), "c8" if name.startswith("r") else "f4"))


def test_a_spectrum(device: cukit.Device, random: np.random.Generator) -> None:
    samples = random.integers(-99, 99, (5, 64), np.int16)
    window = np.hanning(65)[:64]
    wanted = abs(np.fft.rfft(samples * window)) / 1000
    spectrum = device.pipeline("input i16 columns=64; window hann; fft; formula gain * abs(x)", gain=1e-3)
    assert_close(device.window("hann", 64), window)
    assert_close(spectrum(np.asfortranarray(samples)), wanted)
    assert_close(spectrum.on_device(device.array(samples)), wanted)
    spectrum.set(gain=2e-3)
    out = np.empty((5, 33), np.float32)
    assert spectrum(samples, out=out) is out
    assert_close(out, 2 * wanted)
    for wrong in samples.T, samples + 0.5:
        with pytest.raises(cukit.InputError):
            spectrum(wrong)


def test_a_stream(device: cukit.Device, random: np.random.Generator) -> None:
    x, taps = noise(random, (100,), "f4"), noise(random, (9,), "f4")
    fir = device.pipeline("input f32; fir taps", taps=taps)
    assert_close(np.concatenate([fir(x[:37]), fir(x[37:37]), fir(x[37:])]), np.convolve(x, taps)[:100])
    fir.reset()
    fir.set(taps=taps[::-1])
    assert_close(fir(x), np.convolve(x, taps[::-1])[:100])
    assert fir.progress == 1 and fir.info.has_state


def test_a_host_array_is_refused_where_a_devices_is_needed(device: cukit.Device) -> None:
    host: Any = np.zeros(4, np.float32)
    x, a = device.zeros(4), device.zeros((4, 4))
    calls: list[Callable[[], object]] = [
        lambda: blas.axpy(1, x, host),
        lambda: blas.nrm2(host),
        lambda: blas.gemv(a, host),
        lambda: blas.gemm(a, a, host),
        lambda: cukit.fft.rfft(host),
        lambda: device.pipeline("input f32").on_device(host),
        lambda: device.when_done(host),
    ]
    for call in calls:
        with pytest.raises(cukit.ArgumentError, match=r"device\.array"):
            call()


def test_only_truths_go_into_a_bool_array(device: cukit.Device) -> None:
    x = device.array([0, 0.5, -1])
    assert device.formula("x != 0", "x")(x, dtype=bool).numpy().tolist() == [False, True, True]
    same = device.formula("x", "x")
    with pytest.raises(cukit.ArgumentError, match="x != 0"):
        same(x, dtype=bool)
    with pytest.raises(cukit.ArgumentError, match="x != 0"):
        same.reduce("sum", x, out=device.zeros((), bool))
    with pytest.raises(cukit.ArgumentError, match="x != 0"):
        device.pipeline("input f64").on_device(x, out=device.zeros(3, bool))


def test_bytes_in_a_bool_array_become_truths(device: cukit.Device) -> None:
    x, same = device.array([0, 1, 200], np.uint8), device.formula("x", "x")
    for truths in (
        same(x, dtype=bool),
        device.formula("u8(2 * x)", "x")(device.array([0, 1, 7.5]), dtype=bool),
        device.pipeline("input u8").on_device(x, out=device.zeros(3, bool)),
    ):
        assert truths.numpy().view(np.uint8).tolist() == [0, 1, 1]
    assert same.reduce("max", x, dtype=bool).numpy().view(np.uint8) == 1


def test_a_formula_refuses_a_transposed_matrix(device: cukit.Device) -> None:
    with pytest.raises(cukit.InputError, match="3 x 2 matrix"):
        device.formula("x + y", "x, y")(device.zeros((2, 3)), device.zeros((3, 2)))


def test_a_formula_refuses_axes_in_another_order(device: cukit.Device) -> None:
    add, x, y = device.formula("x + y", "x, y"), device.zeros((2, 3, 4)), device.zeros((3, 2, 4))
    calls: list[Callable[[], object]] = [
        lambda: add(x, y),
        lambda: add(y, y, out=x),
        lambda: add.reduce("sum", x, y),
    ]
    for call in calls:
        with pytest.raises(cukit.InputError, match=r"shape \(3, 2, 4\)"):
            call()
    assert add(x, y.reshape(-1)).shape == (2, 3, 4)


@pytest.mark.parametrize("dtype", ["c8", "c16"])
def test_a_complex_product_reads_nothing_past_its_vectors(
    device: cukit.Device, random: np.random.Generator, dtype: str
) -> None:
    """A step past the end of these vectors is megabytes outside their array."""
    a, x, step = noise(random, (6, 2), dtype), noise(random, (2,), dtype), 1 << 19
    for shared in (False, True):
        whole = device.zeros(step + 1, dtype, shared=shared)
        for X in whole[::step], whole[::-step]:
            X.write(x)
            assert_close(blas.dot(X, X), x @ x)
            assert_close(blas.dot(X, X, conjugate=True), np.vdot(x, x))
            assert_close(device.array(a, order="F") @ X, a @ x)
            assert_close(blas.gemv(device.array(a.T), X, op="H"), a.conj() @ x)
