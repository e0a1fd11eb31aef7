// y = alpha A x + beta y, at the speed of memory for any shape.
//
// A matrix is lines of adjacent elements. Either each line gives one element of y ("along"), or the lines are
// scaled and added ("across"). A block is groups of `lanes` threads: the lanes lie side by side along a line,
// and the groups take different lines. In each step, a thread loads `Packs` packs of 16 bytes from each of
// `Lines` lines before it uses any. Where y has too few tiles to fill the GPU, several blocks share each sum,
// and the last to finish adds their parts in a fixed order.
#include <cukit/built_in.cuh>
#include <cukit/gemv_call.h>

template <typename Real>
struct alignas(2 * sizeof(Real)) complex_of {
    Real real, imaginary;
};

template <typename Real>
__device__ complex_of<Real> operator+(complex_of<Real> a, complex_of<Real> b) {
    return {a.real + b.real, a.imaginary + b.imaginary};
}

template <typename Real>
__device__ complex_of<Real> operator*(complex_of<Real> a, complex_of<Real> b) {
    return {a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real};
}

template <typename T>
struct arithmetic {
    static __device__ T from(const double parts[2]) { return (T)parts[0]; }
    static __device__ T conjugate_if(bool, T value) { return value; }
    static __device__ T exchange(T value, int mask) { return __shfl_xor_sync(~0u, value, mask); }
};

template <typename Real>
struct arithmetic<complex_of<Real>> {
    using T = complex_of<Real>;
    static __device__ T from(const double parts[2]) { return {(Real)parts[0], (Real)parts[1]}; }
    static __device__ T conjugate_if(bool wanted, T value) {
        return {value.real, wanted ? -value.imaginary : value.imaginary};
    }
    static __device__ T exchange(T value, int mask) {
        return {__shfl_xor_sync(~0u, value.real, mask), __shfl_xor_sync(~0u, value.imaginary, mask)};
    }
};

template <typename T>
struct alignas(GEMV_PACK_BYTES) pack {
    static constexpr int size = GEMV_PACK_BYTES / sizeof(T);
    T at[size];

    __device__ void operator+=(const pack &other) {
#pragma unroll
        for (int i = 0; i < size; i++)
            at[i] = at[i] + other.at[i];
    }
};

// A thread's place in its block.
template <typename T, int Layout>
struct lane_of {
    static constexpr int apart = Layout == GEMV_WARP_APART ? 32 : 1;
    int lanes, lane, group, groups;

    __device__ explicit lane_of(int count)
        : lanes(count), lane(threadIdx.x % count), group(threadIdx.x / count), groups(GEMV_THREADS / count) {}

    // Where one of its packs begins, along a line.
    __device__ int first_of(int which) const {
        return (which * lanes + lane / apart * apart) * pack<T>::size + lane % apart;
    }

    // Elements from `count` on are zeros. An aligned pack is one load, and has an increment of 1.
    __device__ pack<T> load(const T *line, int which, int count, long long increment = 1) const {
        pack<T> loaded = {};
        const T *first = line + first_of(which) * (Layout == GEMV_ALIGNED ? 1 : increment);
        const int left = count - first_of(which);
        if (Layout == GEMV_ALIGNED && left > 0)
            loaded = *(const pack<T> *)first;
#pragma unroll
        for (int i = 0; Layout != GEMV_ALIGNED && i < pack<T>::size; i++, first += apart * increment)
            if (i * apart < left)
                loaded.at[i] = *first;
        return loaded;
    }

    // Has L2 fetch a pack. That is safe even while an earlier kernel may write it.
    __device__ void prefetch(const T *line, int which_pack, int count) const {
#if __CUDA_ARCH__ >= 900
        int first = (which_pack * lanes + lane) * pack<T>::size;
        if (first < count)
            asm volatile("prefetch.global.L2 [%0];" ::"l"(line + first));
#endif
    }
};

__device__ inline int at_most(long long value, int limit) { return value < limit ? (int)value : limit; }

// Adds up `rows` rows of `width` packs of shared memory into the first.
template <typename T>
__device__ void fold(pack<T> *sums, int width, int rows) {
    for (__syncthreads(); rows > 1; __syncthreads()) {
        int kept = (rows + 1) / 2;
        for (int i = threadIdx.x; i < (rows - kept) * width; i += GEMV_THREADS)
            sums[i] += sums[i + kept * width];
        rows = kept;
    }
}

// Each count returns to zero when its tile's last block arrives.
__device__ unsigned arrivals[GEMV_MEETING_PLACES][GEMV_MOST_SPLIT_TILES];
__device__ uint4 partial_sums[GEMV_MEETING_PLACES][GEMV_PARTIAL_PACKS];

// Returns true in the last of a tile's blocks, whose `sums` then hold the whole. `width` is a block at most.
template <typename T>
__device__ bool meet(pack<T> *sums, int width, int splits, int place) {
    const int groups = GEMV_THREADS / width, group = threadIdx.x / width;
    pack<T> *parts = (pack<T> *)partial_sums[place] + blockIdx.x * splits * width;
    if (group == 0)
        parts[blockIdx.y * width + threadIdx.x] = sums[threadIdx.x];
    __shared__ bool is_last;
    __syncthreads();
    if (threadIdx.x == 0) {
        // A fence also covers the accesses that a barrier orders with it.
        __threadfence();
        is_last = atomicInc(&arrivals[place][blockIdx.x], splits - 1) == (unsigned)splits - 1;
        __threadfence();
    }
    __syncthreads();
    if (!is_last)
        return false;

    constexpr int batch = 8;
    pack<T> total = {};
    for (int first = group; first < splits && group < groups; first += batch * groups) {
        pack<T> loaded[batch] = {};
#pragma unroll
        for (int i = 0; i < batch; i++)
            if (first + i * groups < splits)
                loaded[i] = parts[(first + i * groups) * width + threadIdx.x % width];
#pragma unroll
        for (int i = 0; i < batch; i++)
            total += loaded[i];
    }
    sums[threadIdx.x] = total;
    fold(sums, width, min(groups, splits));
    return true;
}

// `sums` holds `rows` parts of each of the tile's `width` elements of y, of which there are `count` in all.
template <typename T>
__device__ void finish(pack<T> *sums, int width, int rows, T *y, long long count, const gemv_call &call) {
    let_successor_begin();
    fold(sums, width / pack<T>::size, rows);
    if (call.splits > 1 && !meet(sums, width / pack<T>::size, call.splits, call.place))
        return;
    const long long first = (long long)blockIdx.x * width;
    for (int i = threadIdx.x; i < at_most(count - first, width); i += GEMV_THREADS) {
        T *out = y + call.y_first + (first + i) * call.y_increment;
        T value = arithmetic<T>::conjugate_if(call.conjugates, ((const T *)sums)[i]);
        if (call.alpha[0] != 1 || call.alpha[1] != 0)
            value = arithmetic<T>::from(call.alpha) * value;
        if (call.beta[0] != 0 || call.beta[1] != 0)
            value = value + arithmetic<T>::from(call.beta) * *out;
        *out = value;
    }
}

// `lanes` is a power of two. conj(A) x is found as conj(A conj(x)), here and below.
template <typename T, int Layout, int Lines, int Packs>
struct along {
    using element = T;
    static constexpr int blocks_at_once = GEMV_BLOCKS_AT_ONCE(Lines * Packs);

    static __device__ void run(const T *a, const T *x, T *y, const gemv_call &call, bool prefetches) {
        constexpr int size = pack<T>::size;
        static_assert(Lines % size == 0, "a tile is whole packs");
        __shared__ pack<T> sums[GEMV_THREADS * Lines / size];
        const lane_of<T, Layout> me(call.lanes);
        const int width = me.groups * Lines, step = me.lanes * size * Packs;
        const long long first_line = (long long)blockIdx.x * width + me.group,
                        apart = me.groups * call.stride;
        const long long begin = (long long)blockIdx.y * call.share;
        const int lines_left = at_most(call.lines - first_line, width);
        int left = at_most(call.length - begin, call.share);
        a += first_line * call.stride + begin;
        x += call.x_first + begin * call.x_increment;
#pragma unroll
        for (int i = 0; prefetches && i < Lines * Packs; i++)
            me.prefetch(a + i / Packs * apart, i % Packs, i / Packs * me.groups < lines_left ? left : 0);
        await_predecessor();

        T sum[Lines] = {};
        for (; left > 0; left -= step, a += step, x += step * call.x_increment) {
            pack<T> loaded[Lines][Packs], factors[Packs];
#pragma unroll
            for (int p = 0; p < Packs; p++) {
                factors[p] = me.load(x, p, left, call.x_increment);
#pragma unroll
                for (int line = 0; line < Lines; line++)
                    loaded[line][p] = me.load(a + line * apart, p, line * me.groups < lines_left ? left : 0);
            }
#pragma unroll
            for (int i = 0; i < Packs * size; i++) {
                T factor = arithmetic<T>::conjugate_if(call.conjugates, factors[i / size].at[i % size]);
#pragma unroll
                for (int line = 0; line < Lines; line++)
                    sum[line] = sum[line] + loaded[line][i / size].at[i % size] * factor;
            }
        }
        for (int mask = min(me.lanes, 32) / 2; mask; mask /= 2)
#pragma unroll
            for (int line = 0; line < Lines; line++)
                sum[line] = sum[line] + arithmetic<T>::exchange(sum[line], mask);
#pragma unroll
        for (int line = 0; line < Lines; line++)
            if (me.lane % 32 == 0)
                ((T *)sums)[me.lane / 32 * width + line * me.groups + me.group] = sum[line];
        finish(sums, width, (me.lanes + 31) / 32, y, call.lines, call);
    }
};

// `lanes` is any number up to a block. Threads beyond the last whole group idle.
template <typename T, int Layout, int Lines, int Packs>
struct across {
    using element = T;
    static constexpr int blocks_at_once = GEMV_BLOCKS_AT_ONCE(Lines * Packs);

    static __device__ void run(const T *a, const T *x, T *y, const gemv_call &call, bool prefetches) {
        constexpr int size = pack<T>::size;
        __shared__ pack<T> sums[GEMV_THREADS * Packs];
        const lane_of<T, Layout> me(call.lanes);
        const int width = me.lanes * size * Packs, step = me.groups * Lines;
        const long long first = (long long)blockIdx.x * width, begin = (long long)blockIdx.y * call.share;
        const long long apart = me.groups * call.stride, x_apart = me.groups * call.x_increment;
        const int count = at_most(call.length - first, width);
        int left = me.group < me.groups ? at_most(call.lines - begin, call.share) - me.group : 0;
        a += (begin + me.group) * call.stride + first;
        x += call.x_first + (begin + me.group) * call.x_increment;
#pragma unroll
        for (int i = 0; prefetches && i < Lines * Packs; i++)
            me.prefetch(a + i / Packs * apart, i % Packs, i / Packs * me.groups < left ? count : 0);
        await_predecessor();

        T sum[Packs * size] = {};
        for (; left > 0; left -= step, a += Lines * apart, x += Lines * x_apart) {
            pack<T> loaded[Lines][Packs];
            T factors[Lines];
#pragma unroll
            for (int line = 0; line < Lines; line++) {
                const bool exists = line * me.groups < left;
                factors[line] = exists ? x[line * x_apart] : T{};
#pragma unroll
                for (int p = 0; p < Packs; p++)
                    loaded[line][p] = me.load(a + line * apart, p, exists ? count : 0);
            }
#pragma unroll
            for (int line = 0; line < Lines; line++) {
                T factor = arithmetic<T>::conjugate_if(call.conjugates, factors[line]);
#pragma unroll
                for (int i = 0; i < Packs * size; i++)
                    sum[i] = sum[i] + loaded[line][i / size].at[i % size] * factor;
            }
        }
#pragma unroll
        for (int i = 0; i < Packs * size; i++)
            if (me.group < me.groups)
                ((T *)sums)[me.group * width + me.first_of(i / size) + i % size * me.apart] = sum[i];
        finish(sums, width, me.groups, y, call.length, call);
    }
};

template <typename Form, typename T = typename Form::element>
__global__ void __launch_bounds__(GEMV_THREADS, Form::blocks_at_once)
    gemv(const T *a, const T *x, T *y, gemv_call call) {
    Form::run(a, x, y, call, true);
}

// Before CUDA 12.1 or capability 7.0, a kernel's parameters must fit in 4 KiB. The caller sees what it got.
#if __CUDA_ARCH__ >= 700 && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1201
constexpr int most_carried_bytes = 16384;
#else
constexpr int most_carried_bytes = 2048;
#endif

#if __CUDA_ARCH__ >= 700
#define IN_PLACE __grid_constant__
#else
#define IN_PLACE
#endif

template <int Bytes>
struct alignas(GEMV_PACK_BYTES) carried {
    unsigned char bytes[Bytes < most_carried_bytes ? Bytes : most_carried_bytes];
};

// y = A x, where x comes with the launch: reading it from the host takes each block microseconds. The kernel
// is over so soon that fetching its code counts, so all that is known is compiled in.
template <typename Form, int Lanes, int Bytes, typename T = typename Form::element>
__global__ void __launch_bounds__(GEMV_THREADS, 1)
    gemv_carrying(const T *a, const T *, T *y, gemv_call call, const IN_PLACE carried<Bytes> x) {
    const gemv_call known = {call.lines, call.length, call.stride, 1,     1, 0, 0,
                             {1, 0},     {0, 0},      call.share,  Lanes, 1, 0, call.conjugates};
    const T *first = (const T *)x.bytes;
#if __CUDA_ARCH__ >= 700 && !defined(CUKIT_CPU_DEVICE)
    // Hiding where it points avoids the constant cache, which serves one address at a time.
    asm volatile("" : "+l"(first));
#endif
    Form::run(a, first, y, known, false);
}
