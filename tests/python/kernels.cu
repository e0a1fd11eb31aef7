struct pair {
    int count;
    double weight;
};

__device__ int calls;

__global__ void scale(float *x, float a, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] *= a;
}

__global__ void echo(double *out, pair by_value, const pair *many, const int *none, unsigned long long large,
                     bool flag) {
    double values[] = {
        by_value.count * by_value.weight, many[1].weight, (double)!none, (double)(large >> 60), (double)flag,
        (double)(gridDim.y * blockDim.z)};
    for (int i = 0; i < 6; i++)
        out[i] = values[i];
}

__global__ void count() { atomicAdd(&calls, 1); }

__global__ void fault(int *x) { x[1LL << 40] = 1; }

__global__ void hang(volatile int *x) {
    for (long long start = clock64(); *x == 0 && clock64() - start < 15000000000;) {
    }
}
