// What cukit's own kernels share.
#ifndef CUKIT_BUILT_IN_CUH
#define CUKIT_BUILT_IN_CUH

// A type that moves this many bytes at once.
// clang-format off
template <int Bytes> struct unit;
template <> struct unit<1> { using type = unsigned char; };
template <> struct unit<2> { using type = unsigned short; };
template <> struct unit<4> { using type = unsigned; };
template <> struct unit<8> { using type = uint2; };
template <> struct unit<16> { using type = uint4; };
template <int Bytes> using unit_of = typename unit<Bytes>::type;
// clang-format on

// From capability 9.0, a launch may begin while the previous kernel still runs.
__device__ inline void let_successor_begin() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// Before the first use of memory that earlier work may touch.
__device__ inline void await_predecessor() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

#endif
