#include <fftw3.h>

/* Single-precision transforms of `batch` images, by one thread. The first call keeps an estimated plan. */
static int transform(void **kept, int kind, int batch, int rows, int columns, void *from, void *to) {
    const int both[] = {rows, columns}, rank = rows > 1 ? 2 : 1, *sizes = both + 2 - rank;
    const int whole = rows * columns, half = rows * (columns / 2 + 1);
    if (!*kept && kind == FROM_REAL)
        *kept = fftwf_plan_many_dft_r2c(rank, sizes, batch, from, NULL, 1, whole, to, NULL, 1, half,
                                        FFTW_ESTIMATE);
    else if (!*kept && kind == TO_REAL)
        *kept = fftwf_plan_many_dft_c2r(rank, sizes, batch, from, NULL, 1, half, to, NULL, 1, whole,
                                        FFTW_ESTIMATE);
    else if (!*kept)
        *kept = fftwf_plan_many_dft(rank, sizes, batch, from, NULL, 1, whole, to, NULL, 1, whole,
                                    kind == FORWARD ? FFTW_FORWARD : FFTW_BACKWARD, FFTW_ESTIMATE);
    if (*kept)
        fftwf_execute(*kept);
    const long scaled = kind == INVERSE ? 2L * batch * whole : kind == TO_REAL ? (long)batch * whole : 0;
    for (long i = 0; i < scaled; i++)
        ((float *)to)[i] *= 1.0f / (float)whole;
    return !*kept;
}
