/* The CUDA driver, loaded at run time, and the open device. */
#ifndef CUKIT_CUDA_DRIVER_H
#define CUKIT_CUDA_DRIVER_H

#include "worker/backend.h"

#include <cuda.h>
#include <cudaTypedefs.h>

/* Each function with the version of its signature, so that any driver from CUDA 12.0 on gives the same ones.
 */
#define DRIVER_FUNCTIONS(X)                                                                                  \
    X(cuCtxSetCurrent, 4000)                                                                                 \
    X(cuCtxSynchronize, 2000)                                                                                \
    X(cuDeviceGet, 2000)                                                                                     \
    X(cuDeviceGetAttribute, 2000)                                                                            \
    X(cuDeviceGetCount, 2000)                                                                                \
    X(cuDeviceGetName, 2000)                                                                                 \
    X(cuDevicePrimaryCtxRetain, 7000)                                                                        \
    X(cuDeviceTotalMem, 3020)                                                                                \
    X(cuDriverGetVersion, 2020)                                                                              \
    X(cuEventCreate, 2000)                                                                                   \
    X(cuEventDestroy, 4000)                                                                                  \
    X(cuEventElapsedTime, 2000)                                                                              \
    X(cuEventRecord, 2000)                                                                                   \
    X(cuFuncGetAttribute, 2020)                                                                              \
    X(cuFuncSetAttribute, 9000)                                                                              \
    X(cuGetErrorName, 6000)                                                                                  \
    X(cuGetErrorString, 6000)                                                                                \
    X(cuLaunchKernel, 4000)                                                                                  \
    X(cuLaunchKernelEx, 11060)                                                                               \
    X(cuMemAlloc, 3020)                                                                                      \
    X(cuMemFree, 3020)                                                                                       \
    X(cuMemGetInfo, 3020)                                                                                    \
    X(cuMemHostAlloc, 2020)                                                                                  \
    X(cuMemHostGetDevicePointer, 3020)                                                                       \
    X(cuMemHostRegister, 6050)                                                                               \
    X(cuMemHostUnregister, 4000)                                                                             \
    X(cuMemcpy2DAsync, 3020)                                                                                 \
    X(cuMemcpyDtoDAsync, 3020)                                                                               \
    X(cuMemcpyDtoHAsync, 3020)                                                                               \
    X(cuMemcpyHtoDAsync, 3020)                                                                               \
    X(cuMemsetD16Async, 3020)                                                                                \
    X(cuMemsetD2D32Async, 3020)                                                                              \
    X(cuMemsetD32Async, 3020)                                                                                \
    X(cuMemsetD8Async, 3020)                                                                                 \
    X(cuModuleGetFunction, 2000)                                                                             \
    X(cuModuleGetGlobal, 3020)                                                                               \
    X(cuModuleLoadData, 2000)                                                                                \
    X(cuModuleUnload, 2000)                                                                                  \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor, 6050)                                                     \
    X(cuStreamCreate, 2000)                                                                                  \
    X(cuStreamQuery, 2000)                                                                                   \
    X(cuStreamSynchronize, 2000)                                                                             \
    X(cuStreamWriteValue32, 11070)

#define DRIVER_MEMBER(name, version) PFN_##name##_v##version name;
typedef struct driver_table {
    DRIVER_FUNCTIONS(DRIVER_MEMBER)
} driver_table;

typedef struct cuda_device {
    int driver_version;
    cukit_device_info info;
    CUcontext context;
    const backend_host *host;
    _Atomic bool may_recurse; /* some code that has been loaded */
} cuda_device;

extern driver_table driver;
extern cuda_device gpu;

bool driver_load(problem *out_problem);

/* Makes the device current in this thread. Every entry of the backend begins with it. */
void driver_enter(void);

/* Checks a call's result. An error that ends the context ends the worker too. `action` completes "cannot
 * ...". */
bool driver_check(CUresult result, const char *action, problem *out_problem);

/* The same, for a call that has no way to fail softly. */
void driver_require(CUresult result, const char *action);

#endif
