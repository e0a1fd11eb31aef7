#include "cublas_peer.h"

#include <cufft.h>

/* Single-precision transforms of `batch` images. The first call keeps a plan. */
static int transform(void **kept, int kind, int batch, int rows, int columns, void *from, void *to) {
    int both[] = {rows, columns}, rank = rows > 1 ? 2 : 1;
    const cufftType type = kind == FROM_REAL ? CUFFT_R2C : kind == TO_REAL ? CUFFT_C2R : CUFFT_C2C;
    cufftHandle *plan = *kept;
    if (!plan) {
        plan = *kept = calloc(1, sizeof *plan);
        if (!plan || cufftPlanMany(plan, rank, both + 2 - rank, NULL, 1, 0, NULL, 1, 0, type, batch))
            return 1;
    }
    if (kind == FROM_REAL || kind == FORWARD)
        return kind == FROM_REAL ? cufftExecR2C(*plan, from, to)
                                 : cufftExecC2C(*plan, from, to, CUFFT_FORWARD);
    return (kind == TO_REAL ? cufftExecC2R(*plan, from, to) : cufftExecC2C(*plan, from, to, CUFFT_INVERSE)) ||
           cublasSscal(handle(), batch * rows * columns * (kind == TO_REAL ? 1 : 2), F(1.0f / rows / columns),
                       to, 1);
}
