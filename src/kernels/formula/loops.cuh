// The loops that store or reduce a formula's values. The generator adds a `Term`, which computes the value at
// one place. With `Term::is_flat`, nothing depends on rows and columns. Its values fit `Term::narrowest`.
#include <cukit/built_in.cuh>
#include <cukit/formula_job.h>

namespace language {

template <int Operands>
struct arguments {
    formula_job job;
    formula_operand operands[Operands];
};

struct place {
    i64 index, row, column;
};

INLINE place place_of(i64 index, const formula_job &job) {
    i64 row = i64(u64(index) / u64(job.columns));
    return {index, row, index - row * job.columns};
}

// Where an operand's element for a place lies.
INLINE i64 dense(place at, const formula_job &, const formula_operand &) { return at.index; }
INLINE i64 per_row(place at, const formula_job &, const formula_operand &) { return at.row; }
INLINE i64 strided(place at, const formula_job &, const formula_operand &of) {
    return at.row * of.pitch + at.column;
}
INLINE i64 interleaved(place at, const formula_job &job, const formula_operand &) {
    return at.column * job.channels + at.row;
}
INLINE i64 framed(place at, const formula_job &job, const formula_operand &of) {
    i64 frame = i64(u64(at.row) / u64(job.channels));
    return frame * of.hop + (at.row - frame * job.channels) * of.pitch + at.column;
}

template <class Term, class Result, class Value>
INLINE void put(Result *result, place at, const formula_job &job, Value value) {
    store(result + (Term::is_flat ? at.index : at.row * job.result_pitch + at.column),
          conversion<Result>::of(value));
}

// clang-format off
template <class T> struct wide { using type = T; };
template <> struct wide<f32> { using type = f64; };
template <> struct wide<cf32> { using type = cf64; };
// clang-format on

// A batch is added in pairs, in its own precision, and batches are added in double.
template <class T, int Reduction, bool IsSum = (Reduction <= FORMULA_MEAN)>
struct reducer {
    using partial = typename wide<T>::type;
    static INLINE partial none() { return partial(0); }
    static INLINE partial single(T value, i64) { return partial(value); }
    static INLINE partial merge(partial a, partial b) { return add(a, b); }

    template <int Size>
    static INLINE partial fold(T (&values)[Size], i64 count, i64, i64) {
        if (count < Size)
            for (int i = 0; i < Size; i++)
                values[i] = i < count ? values[i] : T(0);
        return partial(add_halves<Size / 2>(values));
    }

    template <int Half>
    static INLINE T add_halves(T *values) {
        for (int i = 0; i < Half; i++)
            values[i] = add(values[i], values[i + Half]);
        if constexpr (Half > 1)
            return add_halves<Half / 2>(values);
        else
            return values[0];
    }

    static INLINE partial finish(partial total, i64 length) {
        if constexpr (Reduction == FORMULA_MEAN)
            return divide(total, partial(f64(length)));
        else
            return total;
    }
};

// NaN beats every number, and the first of equals wins.
template <class T, int Reduction>
struct reducer<T, Reduction, false> {
    struct partial {
        T value;
        i64 position; // negative if it has seen nothing
    };
    static INLINE partial none() { return {T(0), -1}; }
    static INLINE partial single(T value, i64 position) { return {value, position}; }

    static INLINE bool beats(T a, T b) {
        constexpr bool is_max = Reduction == FORMULA_MAX || Reduction == FORMULA_ARGMAX;
        return (is_max ? a > b : a < b) | (is_nan(a) & !is_nan(b));
    }

    static INLINE partial merge(partial a, partial b) {
        if (a.position < 0 || b.position < 0)
            return a.position < 0 ? b : a;
        return beats(b.value, a.value) || (!beats(a.value, b.value) && b.position < a.position) ? b : a;
    }

    template <int Size>
    static INLINE partial fold(T (&values)[Size], i64 count, i64 first, i64 step) {
        T best = values[0];
        int at = 0;
        for (int i = 1; i < Size; i++)
            if (i < count && beats(values[i], best))
                best = values[i], at = i;
        return {best, first + at * step};
    }

    static INLINE auto finish(partial best, i64) {
        if constexpr (Reduction >= FORMULA_ARGMIN)
            return best.position;
        else
            return best.value;
    }
};

// Where item `k` of a group lies, among values or partial results.
template <bool IsDown>
INLINE i64 item_index(i64 group, i64 k, i64 groups, i64 length) {
    return IsDown ? k * groups + group : group * length + k;
}

template <class Reducer, bool IsDown, class Result>
INLINE void deliver(typename Reducer::partial total, bool is_final, i64 group, i64 part, Result *result,
                    void *partials, const formula_job &job) {
    if (is_final)
        store(result + group, conversion<Result>::of(Reducer::finish(total, job.length)));
    else
        ((typename Reducer::partial *)partials)[item_index<IsDown>(group, part, job.groups, job.parts)] =
            total;
}

template <class Reducer, bool IsDown>
INLINE auto merge_parts(const void *partials, i64 group, i64 first, i64 step, const formula_job &job) {
    auto total = Reducer::none();
#ifndef CUKIT_CPU_DEVICE
#pragma unroll 8
#endif
    for (i64 part = first; part < job.parts; part += step)
        total = Reducer::merge(total, ((const typename Reducer::partial *)
                                           partials)[item_index<IsDown>(group, part, job.groups, job.parts)]);
    return total;
}

#ifdef CUKIT_CPU_DEVICE

// A block is one thread, whose loops along a row become vector code.
template <class Term, class Use>
INLINE void walk(const Term &term, i64 first, i64 end, Use use) {
    while (first < end) {
        const place start = Term::is_flat ? place{first, 0, 0} : place_of(first, term.given.job);
        const i64 count =
            Term::is_flat ? end - first : lesser(end - first, term.given.job.columns - start.column);
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
        for (i64 i = 0; i < count; i++) {
            place at = {start.index + i, start.row, start.column + i};
            use(at, term(at));
        }
        first += count;
    }
}

template <class Term, class Result>
INLINE void store_each(const Term term, Result *result) {
    const formula_job &job = term.given.job;
    i64 first = i64(blockIdx.x) * FORMULA_CPU_TILE;
    walk(term, first, lesser<i64>(first + FORMULA_CPU_TILE, job.count),
         [&](place at, typename Term::type value) { put<Term>(result, at, job, value); });
}

// The extreme of `2 * Half` values, by loops that become vector code. Which of equals it gives is not
// defined.
template <class Reducer, int Half, class T>
INLINE T extreme_of(const T *values) {
    T halved[Half];
#pragma GCC unroll 1
    for (int i = 0; i < Half; i++)
        halved[i] = Reducer::beats(values[i + Half], values[i]) ? values[i + Half] : values[i];
    if constexpr (Half > 1)
        return extreme_of<Reducer, Half / 2>(halved);
    else
        return halved[0];
}

// Takes `count` values of one group, from its `k`th on. An extreme is looked for only if it is the best yet.
template <class Reducer, int Reduction, class T, class Partial>
INLINE Partial take_along(Partial total, T (&values)[FORMULA_CPU_BATCH], int count, i64 k) {
    if (count < FORMULA_CPU_BATCH / 8) {
        for (int i = 0; i < count; i++)
            total = Reducer::merge(total, Reducer::single(values[i], k + i));
        return total;
    }
    if constexpr (Reduction <= FORMULA_MEAN) {
        return Reducer::merge(total, Reducer::fold(values, count, k, 1));
    } else {
        using Narrow = reducer<T, Reduction>;
        for (int i = count; i < FORMULA_CPU_BATCH; i++)
            values[i] = values[0];
        int winners = total.position < 0;
        for (int i = 0; i < FORMULA_CPU_BATCH; i++)
            winners |= Narrow::beats(values[i], T(total.value)) ? 1 : 0;
        if (!winners)
            return total;
        const T best = extreme_of<Narrow, FORMULA_CPU_BATCH / 2>(values);
        int at = FORMULA_CPU_BATCH;
        for (int i = 0; i < FORMULA_CPU_BATCH; i++) {
            const int candidate = Narrow::beats(best, values[i]) ? FORMULA_CPU_BATCH : i;
            at = candidate < at ? candidate : at;
        }
        return {values[at], k + at};
    }
}

// Extremes are compared in the narrowest type, since a vector holds more of those.
template <class Term, bool IsSum>
struct batch_of {
    using type = typename Term::type;
};
template <class Term>
struct batch_of<Term, false> {
    using type = typename Term::narrowest;
};

// One part of FORMULA_CPU_BATCH neighbouring groups, or of one group if that lies along rows.
template <int Reduction, bool IsDown, class Term, class Result>
INLINE void reduce_part(const Term &term, i64 first_group, i64 part, i64 parts, Result *result,
                        void *partials) {
    using T = typename batch_of<Term, Reduction <= FORMULA_MEAN>::type;
    using Reducer = reducer<typename Term::type, Reduction>;
    constexpr i64 batch = FORMULA_CPU_BATCH;
    const formula_job &job = term.given.job;
    const i64 groups = IsDown ? lesser(batch, job.groups - first_group) : 1;
    const i64 share = parts > 1 ? (job.length + parts - 1) / parts : job.length, begin = part * share,
              end = lesser(job.length, begin + share);

    typename Reducer::partial totals[IsDown ? batch : 1];
    for (i64 i = 0; i < groups; i++)
        totals[i] = job.is_merging ? merge_parts<Reducer, IsDown>(partials, first_group + i, 0, 1, job)
                                   : Reducer::none();
    // Down columns, extremes and their positions are kept apart, so that a loop over them becomes vector
    // code.
    constexpr bool keeps_apart = IsDown && Reduction > FORMULA_MEAN;
    T extremes[keeps_apart ? batch : 1];
    i64 positions[keeps_apart ? batch : 1];
    for (i64 k = begin; k < end && !job.is_merging; k += IsDown ? 1 : batch) {
        T values[batch];
        const i64 first = item_index<IsDown>(first_group, k, job.groups, job.length);
        const i64 count = IsDown ? groups : lesser(batch, end - k);
        walk(term, first, first + count, [&](place at, T value) { store(&values[at.index - first], value); });
        if constexpr (keeps_apart) {
            for (i64 i = 0; i < count && k == begin; i++)
                extremes[i] = values[i], positions[i] = k;
            for (i64 i = 0; i < count; i++) {
                const bool wins = reducer<T, Reduction>::beats(values[i], extremes[i]);
                extremes[i] = wins ? values[i] : extremes[i];
                positions[i] = wins ? k : positions[i];
            }
        } else if constexpr (IsDown) {
            for (i64 i = 0; i < count; i++)
                totals[i] = Reducer::merge(totals[i], Reducer::single(values[i], k));
        } else {
            totals[0] = take_along<Reducer, Reduction>(totals[0], values, int(count), k);
        }
    }
    for (i64 i = 0; keeps_apart && i < groups && begin < end && !job.is_merging; i++)
        totals[i] = Reducer::single(extremes[i], positions[i]);
    for (i64 i = 0; i < groups; i++)
        deliver<Reducer, IsDown>(totals[i], parts == 1, first_group + i, part, result, partials, job);
}

template <int Reduction, bool IsDown, class Term, class Result>
INLINE void reduce(const Term term, Result *result, void *partials) {
    const formula_job &job = term.given.job;
    const i64 across = IsDown || job.length <= FORMULA_CPU_SHORT_ROW ? FORMULA_CPU_BATCH : 1;
    const i64 parts = job.is_merging ? 1 : job.parts, part = blockIdx.x % parts,
              first = blockIdx.x / parts * across;
    for (i64 group = first; group < lesser(first + across, job.groups); group += IsDown ? across : 1)
        reduce_part<Reduction, IsDown>(term, group, part, parts, result, partials);
}

#else

// Threads past the end compute the last value again, so that no branch keeps a batch's loads apart.
template <class Term, class Result>
INLINE void store_each(const Term term, Result *result) {
    const formula_job &job = term.given.job;
    const i64 first = i64(blockIdx.x) * (FORMULA_GPU_THREADS * FORMULA_GPU_BATCH) + threadIdx.x;
    place places[FORMULA_GPU_BATCH];
    typename Term::type values[FORMULA_GPU_BATCH];
#pragma unroll
    for (int i = 0; i < FORMULA_GPU_BATCH; i++)
        places[i] = place_of(lesser(first + i * FORMULA_GPU_THREADS, job.count - 1), job);
#pragma unroll
    for (int i = 0; i < FORMULA_GPU_BATCH; i++)
        values[i] = term(places[i]);
#pragma unroll
    for (int i = 0; i < FORMULA_GPU_BATCH; i++)
        if (first + i * FORMULA_GPU_THREADS < job.count)
            put<Term>(result, places[i], job, values[i]);
}

// `count` values of a group, from its `k`th on and `width` apart.
template <class Reducer, bool IsDown, class Term>
INLINE auto reduce_batch(const Term &term, i64 group, i64 k, int width, int count) {
    const formula_job &job = term.given.job;
    typename Term::type values[FORMULA_GPU_BATCH];
#pragma unroll
    for (int i = 0; i < FORMULA_GPU_BATCH; i++)
        values[i] = term(place_of(
            item_index<IsDown>(group, k + (i < count ? i * width : 0), job.groups, job.length), job));
    return Reducer::fold(values, count, k, width);
}

template <class Reducer, bool IsDown, class Term>
INLINE auto reduce_own_values(const Term &term, i64 group, i64 part, int lane) {
    const formula_job &job = term.given.job;
    const int width = int(job.width), tile = width * FORMULA_GPU_BATCH;
    auto total = Reducer::none();
    i64 k = part * tile + lane;
    // In a long row, the distances between a thread's loads are constants.
    if (!IsDown && width == FORMULA_GPU_THREADS)
#pragma unroll 1
        for (; k - lane + tile <= job.length; k += job.parts * tile)
            total = Reducer::merge(
                total, reduce_batch<Reducer, IsDown>(term, group, k, FORMULA_GPU_THREADS, FORMULA_GPU_BATCH));
#pragma unroll 1
    for (; k < job.length; k += job.parts * tile) {
        const int count = (int(lesser<i64>(job.length - k, tile)) + width - 1) >> (__ffs(width) - 1);
        total = Reducer::merge(total, reduce_batch<Reducer, IsDown>(term, group, k, width, count));
    }
    return total;
}

// Leaves a group's total with its first lane. Its lanes lie `step` threads apart.
template <class Reducer>
INLINE void merge_lanes(typename Reducer::partial &total, unsigned lane, unsigned width, unsigned step) {
    __shared__ typename Reducer::partial totals[FORMULA_GPU_THREADS];
    for (unsigned half = width / 2; half > 0; half /= 2) {
        if (lane >= half && lane < 2 * half)
            totals[threadIdx.x] = total;
        __syncthreads();
        if (lane < half)
            total = Reducer::merge(total, totals[threadIdx.x + half * step]);
    }
}

// Counts the blocks that have stored their part, and returns true in the last. Nobody clears the counter: it
// holds this launch's tag plus the count, and a block that has `found` anything else there starts it.
INLINE bool is_last_to_arrive(u64 *counter, u64 found, const formula_job &job) {
    __syncthreads();
    bool is_last = false;
    if (threadIdx.x == 0) {
        __threadfence();
        if (found - job.tag >= u64(job.parts))
            atomicCAS(counter, found, job.tag);
        is_last = atomicAdd(counter, 1) - job.tag == u64(job.parts - 1);
        if (is_last)
            __threadfence();
    }
    return __syncthreads_or(is_last);
}

// Neighbouring threads read neighbouring elements: of one group along rows, and of several down columns.
template <int Reduction, bool IsDown, class Term, class Result>
INLINE void reduce(const Term term, Result *result, void *partials) {
    using Reducer = reducer<typename Term::type, Reduction>;
    const formula_job &job = term.given.job;
    const unsigned width = unsigned(job.width), across = FORMULA_GPU_THREADS / width, own = threadIdx.x;
    const unsigned lane = IsDown ? own / across : own % width;
    const unsigned parts = unsigned(job.parts), part = blockIdx.x % parts;
    const i64 group = i64(blockIdx.x / parts) * across + (IsDown ? own % across : own / width);
    const bool has_group = group < job.groups;
    u64 *counter =
        (u64 *)((char *)partials + job.groups * parts * FORMULA_PARTIAL_BYTES) + blockIdx.x / parts;
    const u64 found = parts > 1 && own == 0 ? *(volatile u64 *)counter : 0;

    auto total = has_group ? reduce_own_values<Reducer, IsDown>(term, group, part, lane) : Reducer::none();
    merge_lanes<Reducer>(total, lane, width, IsDown ? across : 1);
    if (lane == 0 && has_group)
        deliver<Reducer, IsDown>(total, parts == 1, group, part, result, partials, job);
    if (parts == 1 || !is_last_to_arrive(counter, found, job))
        return;
    total = has_group ? merge_parts<Reducer, IsDown>(partials, group, lane, width, job) : Reducer::none();
    merge_lanes<Reducer>(total, lane, width, IsDown ? across : 1);
    if (lane == 0 && has_group)
        deliver<Reducer, IsDown>(total, true, group, part, result, partials, job);
}

// One short row would leave a thread too few loads in flight.
template <int Reduction, class Term, class Result>
INLINE void reduce_short_rows(const Term term, Result *result, void *) {
    using Reducer = reducer<typename Term::type, Reduction>;
    const formula_job &job = term.given.job;
    const i64 first = i64(blockIdx.x) * (FORMULA_GPU_THREADS * FORMULA_GPU_SHORT_ROWS) + threadIdx.x;
    typename Term::type values[FORMULA_GPU_SHORT_ROWS][FORMULA_GPU_SHORT_ROW];
#pragma unroll
    for (int row = 0; row < FORMULA_GPU_SHORT_ROWS; row++) {
        const i64 start = lesser(first + row * FORMULA_GPU_THREADS, job.groups - 1) * job.length;
#pragma unroll
        for (int i = 0; i < FORMULA_GPU_SHORT_ROW; i++)
            values[row][i] = term(place_of(start + (i < job.length ? i : 0), job));
    }
#pragma unroll
    for (int row = 0; row < FORMULA_GPU_SHORT_ROWS; row++) {
        const i64 group = first + row * FORMULA_GPU_THREADS;
        const auto total = Reducer::merge(Reducer::none(), Reducer::fold(values[row], job.length, 0, 1));
        if (group < job.groups)
            deliver<Reducer, false>(total, true, group, 0, result, nullptr, job);
    }
}

#endif

} // namespace language
