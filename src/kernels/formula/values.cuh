// The types and functions of the formula language. Each operation gets operands of one type.
#ifdef CUKIT_CPU_DEVICE
#define INLINE __device__ inline __attribute__((always_inline))
#else
#define INLINE __device__ __forceinline__
#endif

namespace language {

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;

template <class T>
struct alignas(2 * sizeof(T)) complex {
    T re, im;
    complex() = default;
    INLINE complex(T real_part, T imaginary_part = 0) : re(real_part), im(imaginary_part) {}
    template <class Other>
    INLINE explicit complex(complex<Other> z) : re(T(z.re)), im(T(z.im)) {}
};
typedef complex<f32> cf32;
typedef complex<f64> cf64;

// Complex numbers move by their parts, which compilers can vectorise.
template <class T>
INLINE T load(const T *from) {
    return *from;
}
template <class T>
INLINE complex<T> load(const complex<T> *from) {
    return {from->re, from->im};
}
template <class T>
INLINE void store(T *to, T value) {
    *to = value;
}
template <class T>
INLINE void store(complex<T> *to, complex<T> value) {
    to->re = value.re, to->im = value.im;
}

// For a value that this kernel reads only here, and that a GPU's cache therefore need not keep.
template <class T>
INLINE T load_once(const T *from) {
    return load(from);
}
#ifndef CUKIT_CPU_DEVICE
INLINE f32 load_once(const f32 *from) { return __ldcs(from); }
INLINE f64 load_once(const f64 *from) { return __ldcs(from); }
#endif

template <class To>
struct conversion {
    template <class From>
    static INLINE To of(From value) {
        return To(value);
    }
};

// To an integer: toward zero, within the type's range, and NaN as 0.
template <class To, i64 Lowest, u64 Highest>
struct saturation {
    static INLINE To of(u64 value) { return To(value > Highest ? Highest : value); }
    static INLINE To of(i64 value) {
        return value < 0 ? To(value < Lowest ? Lowest : value) : of(u64(value));
    }
    template <class Real>
    static INLINE To of(Real value) {
        return value >= Real(Highest) ? To(Highest)
               : value > Real(Lowest) ? To(value)
                                      : To(value == value ? Lowest : 0);
    }
};
#define INTEGER(T, lowest, highest)                                                                          \
    template <>                                                                                              \
    struct conversion<T> : saturation<T, lowest, highest> {};
// clang-format off
INTEGER(i8, -0x80, 0x7f) INTEGER(i16, -0x8000, 0x7fff) INTEGER(i32, -0x80000000ll, 0x7fffffff)
INTEGER(u8, 0, 0xff) INTEGER(u16, 0, 0xffff) INTEGER(u32, 0, 0xffffffff)
INTEGER(i64, -0x7fffffffffffffffll - 1, 0x7fffffffffffffffull) INTEGER(u64, 0, 0xffffffffffffffffull)

#define UNARY(name)                                                                                          \
    INLINE f32 name(f32 x) { return ::name##f(x); }                                                          \
    INLINE f64 name(f64 x) { return ::name(x); }
#define BINARY(name)                                                                                         \
    INLINE f32 name(f32 x, f32 y) { return ::name##f(x, y); }                                                \
    INLINE f64 name(f64 x, f64 y) { return ::name(x, y); }
UNARY(sqrt) UNARY(cbrt) UNARY(exp) UNARY(exp2) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p)
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan) UNARY(sinh) UNARY(cosh) UNARY(tanh)
UNARY(erf) UNARY(erfc) UNARY(floor) UNARY(ceil) UNARY(trunc) UNARY(round) UNARY(rint) UNARY(fabs)
UNARY(cyl_bessel_i0) BINARY(pow) BINARY(atan2) BINARY(hypot) BINARY(fmod) BINARY(copysign)

#define ANY template <class T> INLINE
#define Z complex<T>

// Integers wrap, and nothing traps.
ANY T add(T a, T b) { return a + b; }
ANY T subtract(T a, T b) { return a - b; }
ANY T multiply(T a, T b) { return a * b; }
ANY T divide(T a, T b) { return a / b; }
ANY T negate(T a) { return -a; }
INLINE i64 add(i64 a, i64 b) { return i64(u64(a) + u64(b)); }
INLINE i64 subtract(i64 a, i64 b) { return i64(u64(a) - u64(b)); }
INLINE i64 multiply(i64 a, i64 b) { return i64(u64(a) * u64(b)); }
INLINE i64 negate(i64 a) { return i64(0 - u64(a)); }
INLINE i64 fmod(i64 a, i64 b) { return b == 0 || b == -1 ? 0 : a % b; }
INLINE u64 fmod(u64 a, u64 b) { return b == 0 ? 0 : a % b; }
ANY T bits_and(T a, T b) { return a & b; }
ANY T bits_or(T a, T b) { return a | b; }
ANY T bits_xor(T a, T b) { return a ^ b; }
ANY T bits_not(T a) { return ~a; }
ANY T shift_left(T a, T b) { return u64(b) < 64 ? T(u64(a) << b) : 0; }
ANY T shift_right(T a, T b) { return u64(b) < 64 ? a >> b : a >> 63 >> 1; }

ANY bool less(T a, T b) { return a < b; }
ANY bool at_most(T a, T b) { return a <= b; }
ANY bool greater(T a, T b) { return a > b; }
ANY bool at_least(T a, T b) { return a >= b; }
ANY bool equal(T a, T b) { return a == b; }
ANY bool equal(Z a, Z b) { return (a.re == b.re) & (a.im == b.im); }
ANY bool unequal(T a, T b) { return !equal(a, b); }
ANY bool is_zero(T a) { return equal(a, T(0)); }
ANY bool both(T a, T b) { return !is_zero(a) & !is_zero(b); }
ANY bool either(T a, T b) { return !is_zero(a) | !is_zero(b); }
ANY bool is_nan(T a) { return !equal(a, a); }

// NaN wins, as in NumPy.
ANY T lesser(T a, T b) { return (b < a) | (b != b) ? b : a; }
ANY T larger(T a, T b) { return (b > a) | (b != b) ? b : a; }
ANY T clamp(T a, T lowest, T highest) { return lesser(larger(a, lowest), highest); }

ANY T magnitude(T a) { return fabs(a); }
INLINE i64 magnitude(i64 a) { return a < 0 ? negate(a) : a; }
INLINE u64 magnitude(u64 a) { return a; }
ANY T same(T a) { return a; }
ANY T real(T a) { return a; }
ANY T imag(T) { return 0; }
ANY T conj(T a) { return a; }
ANY T norm(T a) { return multiply(a, a); }
ANY T arg(T a) { return atan2(T(0), a); }
ANY bool is_finite(T a) { return a * 0 == 0; }

ANY Z make_complex(T re, T im) { return {re, im}; }
ANY T real(Z z) { return z.re; }
ANY T imag(Z z) { return z.im; }
ANY Z conj(Z z) { return {z.re, -z.im}; }
ANY T norm(Z z) { return z.re * z.re + z.im * z.im; }
ANY T arg(Z z) { return atan2(z.im, z.re); }
ANY T magnitude(Z z) { return hypot(z.re, z.im); }
ANY bool is_finite(Z z) { return is_finite(z.re) & is_finite(z.im); }
ANY Z add(Z a, Z b) { return {a.re + b.re, a.im + b.im}; }
ANY Z subtract(Z a, Z b) { return {a.re - b.re, a.im - b.im}; }
ANY Z negate(Z z) { return {-z.re, -z.im}; }
ANY Z multiply(Z a, Z b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
ANY Z exp(Z z) { return {exp(z.re) * cos(z.im), z.im == 0 ? z.im : exp(z.re) * sin(z.im)}; }
ANY Z log(Z z) { return {log(magnitude(z)), arg(z)}; }
ANY Z log10(Z z) { return {log10(magnitude(z)), arg(z) * T(0.43429448190325182765)}; }
ANY Z sin(Z z) { return {sin(z.re) * cosh(z.im), cos(z.re) * sinh(z.im)}; }
ANY Z cos(Z z) { return {cos(z.re) * cosh(z.im), -sin(z.re) * sinh(z.im)}; }
ANY Z pow(Z a, Z b) { return is_zero(b) ? Z(1) : is_zero(a) && b.re > 0 ? a : exp(multiply(b, log(a))); }

// The divisor is scaled first, so that its square cannot overflow.
ANY Z divide(Z a, Z b) {
    if (b.im == 0) return {a.re / b.re, a.im / b.re};
    T scale = larger(fabs(b.re), fabs(b.im));
    Z unit = scale == 0 ? Z(1) : Z(b.re / scale, b.im / scale), product = multiply(a, conj(unit));
    return {product.re / norm(unit) / scale, product.im / norm(unit) / scale};
}

ANY Z sqrt(Z z) {
    T large = sqrt(magnitude(z) / 2 + fabs(z.re) / 2), small = large == 0 ? 0 : fabs(z.im) / (2 * large);
    return {z.re >= 0 ? large : small, copysign(z.re >= 0 ? small : large, z.im)};
}
// clang-format on

template <unsigned Exponent, class T>
INLINE T power(T base) {
    if constexpr (Exponent < 2)
        return Exponent ? base : T(1);
    else if constexpr (Exponent % 2)
        return multiply(power<Exponent - 1>(base), base);
    else
        return power<Exponent / 2>(multiply(base, base));
}

// What a subscript outside its buffer gives: NaN, or 0 for integers.
template <class T>
INLINE T missing() {
    return conversion<T>::of(f64(__int_as_float(0x7fc00000)));
}

} // namespace language
