// Each block turns one square tile in shared memory, so that both its loads and its stores run along lines.
#include <cukit/built_in.cuh>
#include <cukit/transpose_call.h>

template <int Bytes>
__global__ void __launch_bounds__(TRANSPOSE_THREADS)
    transpose(const unit_of<Bytes> *from, unit_of<Bytes> *to, transpose_call call) {
    // The spare column puts a column's elements in different banks.
    __shared__ unit_of<Bytes> tile[TRANSPOSE_TILE][TRANSPOSE_TILE + 1];
    constexpr int step = TRANSPOSE_THREADS / TRANSPOSE_TILE;
    const unsigned tiles_down = unsigned((call.lines - 1) / TRANSPOSE_TILE + 1);
    const long long line = (long long)(blockIdx.x % tiles_down) * TRANSPOSE_TILE,
                    place = (long long)(blockIdx.x / tiles_down) * TRANSPOSE_TILE;
    const int lane = threadIdx.x % TRANSPOSE_TILE, first = threadIdx.x / TRANSPOSE_TILE;
    // Beyond the edges, the last element is loaded again, so that no branch keeps the loads apart.
#pragma unroll
    for (int i = 0; i < TRANSPOSE_TILE; i += step)
        tile[first + i][lane] = from[min(line + first + i, call.lines - 1) * call.from_stride +
                                     min(place + lane, call.length - 1)];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < TRANSPOSE_TILE; i += step)
        if (place + first + i < call.length && line + lane < call.lines)
            to[(place + first + i) * call.to_stride + line + lane] = tile[lane][first + i];
}
