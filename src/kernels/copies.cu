// Small copies, copies with gaps, and fills with wide patterns.
#include <cukit/built_in.cuh>

// One block copies, then stores `value` at `signal` unless that is null.
__global__ void __launch_bounds__(1024)
    copy_and_signal(char *to, const char *from, unsigned size, volatile unsigned *signal, unsigned value) {
    await_predecessor();
    // Bytes up to the first 16-byte boundary, then vectors, then the rest. Sides that differ there go as
    // bytes.
    bool alike = (((size_t)to ^ (size_t)from) & 15) == 0;
    unsigned head = alike ? min(size, (unsigned)(-(size_t)to & 15)) : size;
    unsigned vectors = (size - head) / 16;
    uint4 *vector_to = (uint4 *)(to + head);
    const uint4 *vector_from = (const uint4 *)(from + head);

    // A load across the bus takes a microsecond, so several are made before the first is used.
    constexpr unsigned batch = 4;
    for (unsigned first = threadIdx.x; first < vectors; first += batch * blockDim.x) {
        uint4 loaded[batch];
#pragma unroll
        for (unsigned i = 0; i < batch; i++)
            if (first + i * blockDim.x < vectors)
                loaded[i] = __ldcv(vector_from + first + i * blockDim.x);
#pragma unroll
        for (unsigned i = 0; i < batch; i++)
            if (first + i * blockDim.x < vectors)
                vector_to[first + i * blockDim.x] = loaded[i];
    }
    for (unsigned i = threadIdx.x; i < size - 16 * vectors; i += blockDim.x) {
        unsigned at = i < head ? i : i + 16 * vectors;
        to[at] = __ldcv(from + at);
    }

    if (!signal)
        return;
    __syncthreads();
    if (threadIdx.x == 0) {
        // A fence also covers the writes that the barrier has put before it.
        __threadfence_system();
        *signal = value;
    }
}

// `count` units, in lines of `length`. The source may be the host's memory, so only a line that is repeated
// may be cached.
template <int Bytes, int Batch>
__global__ void copy_lines(unit_of<Bytes> *to, const unit_of<Bytes> *from, size_t count, size_t length,
                           size_t to_pitch, size_t from_pitch) {
    let_successor_begin();
    await_predecessor();
    const unsigned tile = blockDim.x * Batch;
    const size_t first = (size_t)blockIdx.x * tile, first_line = first / length, place = first % length;
    const unsigned own_count = (unsigned)min(count - first, (size_t)tile);
    to += first_line * to_pitch + place;
    from += first_line * from_pitch + place;
    unsigned lines[Batch]; // that begin after the tile's first unit, up to each of this thread's
    unit_of<Bytes> loaded[Batch];
#pragma unroll
    for (unsigned i = 0, at = threadIdx.x; i < Batch; i++, at += blockDim.x)
        lines[i] = length > tile ? place + at >= length : ((unsigned)place + at) / (unsigned)length;
#pragma unroll
    for (unsigned i = 0, at = threadIdx.x; i < Batch; i++, at += blockDim.x) {
        const unit_of<Bytes> *source = from + (at + lines[i] * (from_pitch - length));
        if (at < own_count)
            loaded[i] = from_pitch ? __ldcv(source) : *source;
    }
#pragma unroll
    for (unsigned i = 0, at = threadIdx.x; i < Batch; i++, at += blockDim.x)
        if (at < own_count)
            to[at + lines[i] * (to_pitch - length)] = loaded[i];
}

// Stores `even` and `odd` by turns. The number of threads is even.
__global__ void fill_wide(unsigned long long *to, size_t count, unsigned long long even,
                          unsigned long long odd) {
    size_t first = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    for (size_t i = first; i < count; i += (size_t)gridDim.x * blockDim.x)
        to[i] = first % 2 ? odd : even;
}
