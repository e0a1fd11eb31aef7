// Kernels whose tokens suggest something other than what they do. A comment before each says how it must run.
// Each part is compiled alone, since what it holds affects the whole file.
#define THREAD (((blockIdx.y * gridDim.x + blockIdx.x) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x)
#define IN_BLOCK (threadIdx.y * blockDim.x + threadIdx.x)

struct Adder {
    int *total;
    __device__ ~Adder() { ++*total; }
};

#if PART == 0 // Expressions

// comma_after_a_choice: over its threads
__global__ void comma_after_a_choice(int *out, int n) {
    int own = THREAD, low, sum;
    low = own < n ? own : n, sum = own + n;
    out[THREAD] = low * 1000 + sum;
}

constexpr int least = 3;

// logic_that_looks_like_a_template: over its threads
__global__ void logic_that_looks_like_a_template(int *out, int n) {
    int x = threadIdx.x;
    if (x < 5 && least < n || x > (n - 95))
        out[THREAD] = 1;
}

// assigning_condition: over its threads
__global__ void assigning_condition(int *out, int n) {
    int x = threadIdx.x, seen = x & 1;
    if (seen |= n > 0 && x < 8) {
        out[THREAD] = 1;
        __syncthreads();
    }
}

typedef float real;
struct Boxed {
    int value;
};
constexpr auto boxed_value = &Boxed::value;
__device__ int level;
__device__ int raised(int value, int by = level) { return value + by; }

// unseen_loads: over its threads
__global__ void unseen_loads(int *out, int) {
    int i = THREAD;
    Boxed *box = (Boxed *)out + i;
    out[i] = i % 3;
    __syncthreads();
    float after_a_cast = (real) * (out + i);
    bool after_a_word = not *(out + i);
    int through_a_member = box->*boxed_value;
    out[i] = 7;
    __syncthreads();
    out[i] = after_a_cast + 10 * after_a_word + 100 * through_a_member;
}

// load_in_a_default_argument: over its threads
__global__ void load_in_a_default_argument(int *out, int) {
    if (blockIdx.x + blockIdx.y > 0)
        return;
    if (IN_BLOCK == 0)
        level = 1;
    __syncthreads();
    int early = raised(threadIdx.x);
    __syncthreads();
    if (IN_BLOCK == 0)
        level = 50;
    __syncthreads();
    out[THREAD] = early;
}

struct Fragment {
    int x[4];
};
struct Table {
    int rows[2][4];
};
typedef int quad[4];
typedef unsigned *words;

// unseen_addresses: over its threads
__global__ void unseen_addresses(int *out, int n) {
    Fragment fragment;
    Table table;
    quad four;
    int cast = n, one = out[THREAD] + THREAD, other = one + 1;
    int *member = fragment.x, *row = table.rows[1], *all = four, *chosen = &(n & 1 ? one : other);
    words bits = (words)&cast;
    *bits += THREAD;
    for (int i = 0; i < 4; i++)
        member[i] = row[i] = all[i] = THREAD + i;
    __syncthreads();
    out[THREAD] = member[n % 4] + row[n % 3] + all[n % 2] + *chosen + *bits;
}

struct View {
    const int &seen;
    __device__ View(const int &value) : seen(value) {}
};
__device__ View view_of(const int &value) { return value; }
__device__ void bump(int &value) { value++; }

// unseen_references: over its threads
__global__ void unseen_references(int *out, int n) {
    int made = THREAD, converted = THREAD, returned = THREAD, even = 0, odd = 0;
    auto first = View(made);
    View second = converted, third = view_of(returned);
    made = 1, converted = 2, returned = 3;
    (threadIdx.x & 1 ? odd : even) += n;
    void (*change)(int &) = bump;
    int row = THREAD - threadIdx.x + out[9000], at = row + threadIdx.x;
    change(at);
    out[at] = first.seen + second.seen + third.seen + even - odd;
}

struct Handle {
    int *address;
};
__device__ Handle handle_of(int *address) { return {address}; }
__device__ int *address_of(int &value) { return &value; }
__device__ const int &larger(const int &a, const int &b) { return a > b ? a : b; }

// addresses_passed_on: over its threads
__global__ void addresses_passed_on(int *out, int n) {
    quad four = {int(THREAD)};
    int assigned = 0, stepped = THREAD, compared = THREAD + out[9000];
    Handle handle = handle_of(four);
    const int *first = &(assigned = THREAD), *second = address_of(++stepped), *third = &larger(compared, n);
    __syncthreads();
    out[THREAD] = *handle.address + *first + *second + *third;
}

struct Picky {
    int way;
    __device__ explicit Picky(int) : way(1) {}
    __device__ Picky(double) : way(2) {}
};

// explicit_constructor: over its threads
__global__ void explicit_constructor(int *out, int n) {
    Picky copied = n, direct(n);
    __syncthreads();
    out[THREAD] = 10 * copied.way + direct.way;
}

template <int Tag>
__device__ int remembered(int value) {
    __shared__ int kept;
    if (value >= 0 && IN_BLOCK == 0)
        kept = value;
    __syncthreads();
    int seen = kept;
    __syncthreads();
    return seen;
}

// instances_share_nothing: over its threads
__global__ void instances_share_nothing(int *out, int) {
    remembered<1>(5);
    remembered<2>(7);
    out[THREAD] = remembered<1>(-1);
}

__device__ auto halved(int value) -> int {
    __syncthreads();
    return value / 2.0f;
}

// trailing_return_type: on fibers
__global__ void trailing_return_type(int *out, int) { out[THREAD] = halved(THREAD) * 2; }

__device__ int stepped(int &value) {
    __syncthreads();
    return value += 2, value;
}

// comma_in_a_return: on fibers
__global__ void comma_in_a_return(int *out, int) {
    int value = THREAD;
    out[THREAD] = stepped(value);
}

__device__ int counted(int &count) {
    __syncthreads();
    return ++count;
}

// call_that_may_not_run: on fibers
__global__ void call_that_may_not_run(int *out, int n) {
    int count = 0;
    bool both = n < 0 and counted(count);
    out[THREAD] = count + both;
}

// call_that_runs_second: on fibers
__global__ void call_that_runs_second(int *out, int) {
    int count = THREAD;
    out[THREAD] = count << (counted(count) & 1);
}

// mask_that_changes: on fibers
__global__ void mask_that_changes(int *out, int) {
    unsigned mask = ~0u;
    __syncwarp(mask--);
    out[THREAD] = mask;
}

struct Base {
    __device__ int kind() { return 1; }
};
struct Derived : Base {
    __device__ int kind() { return 2; }
};
__device__ int kind_of(Base &object) {
    __syncthreads();
    return object.kind();
}

// reference_to_a_base: on fibers
__global__ void reference_to_a_base(int *out, int) {
    Derived object;
    out[THREAD] = kind_of(object);
}

template <class T>
__device__ int bytes_in(T &array) {
    __syncthreads();
    return sizeof(T) + array[0];
}

// reference_to_an_array: on fibers
__global__ void reference_to_an_array(int *out, int) {
    int seven[7] = {};
    out[THREAD] = bytes_in(seven);
}

namespace other {
__device__ int shifted(int value) { return value + 1; }
} // namespace other
__device__ int shifted(int value) { return value + 2; }
__device__ int shifted_together(int value) {
    __syncthreads();
    return shifted(value);
}

// using_in_a_scope: on fibers
__global__ void using_in_a_scope(int *out, int n) {
    {
        using other::shifted;
        out[THREAD] = shifted(n);
        __syncthreads();
    }
    out[THREAD] += 1000 * shifted(n);
}

// using_around_a_call: on fibers
__global__ void using_around_a_call(int *out, int n) {
    using other::shifted;
    out[THREAD] = shifted_together(n) + 1000 * shifted(n);
}

// division_that_no_thread_makes: over its threads
__global__ void division_that_no_thread_makes(int *out, int n) {
    int count = n - 103;
    if (threadIdx.x < count) {
        int share = n;
        share /= count;
        out[THREAD] = share;
    }
}

// rounded_once: over its threads
__global__ void rounded_once(int *out, int n) {
    float scale = n / 1030.f, x = threadIdx.x * scale - 0.3f * blockIdx.x;
    out[THREAD] = __float_as_int(x);
    out[THREAD + 8192] = threadIdx.x * scale > 1e9f;
    __syncthreads();
    out[THREAD] = out[THREAD] == __float_as_int(x);
}

// fused_once: over its threads
__global__ void fused_once(int *out, int n) {
    float scale = n / 1030.f, product = threadIdx.x * scale, x = product - 0.3f;
    ((float *)out)[THREAD + 8192] = product;
    out[THREAD] = __float_as_int(x);
    __syncthreads();
    out[THREAD] = out[THREAD] == __float_as_int(x);
}

struct Narrow {
    unsigned limit : 5;
};

// uneven_bounds: over its threads
__global__ void uneven_bounds(int *out, Narrow narrow) {
    int rounded = threadIdx.x + 16777216.f, below = (int)threadIdx.x - 3;
    long long first = threadIdx.x - 1u, second = threadIdx.x - 2u;
    if (rounded < 16777222)
        out[THREAD] += 1;
    if (threadIdx.x + first - second > 0)
        out[THREAD] += 2;
    if (below < narrow.limit)
        out[THREAD] += 4;
}

struct Row {
    const int *cells;
};
struct Held {
    const int &value;
};
__device__ Row row_of(const Table &table, int row) { return {table.rows[row]}; }
__device__ Held held(const int &value) { return {value}; }

// const_references_kept: over its threads
__global__ void const_references_kept(int *out, int n) {
    Table table = {{{1, 2}, {int(THREAD), 3}}};
    int4 vector = make_int4(THREAD, 1, 2, 3);
    int changed = 1, *parts = reinterpret_cast<int(&)[4]>(vector);
    Row row = row_of(table, n % 2);
    Held seen = held(changed);
    changed = 2;
    __syncthreads();
    out[THREAD] = row.cells[n % 103] + seen.value + parts[0];
}

struct Loaded {
    int value;
    __device__ Loaded(const int *from) : value(*from) {}
};
template <int Count>
constexpr int low_ones = (1 << Count) - 1;

// more_unseen_loads: over its threads
__global__ void more_unseen_loads(int *out, int) {
    using Alias = Loaded;
    int i = THREAD;
    out[i] = i;
    __syncthreads();
    auto made = Alias(out + i), cast = static_cast<Loaded>(out + i);
    int after_braces = int{1} & out[i], after_a_template = low_ones<2> & out[i];
    out[i] = 0;
    __syncthreads();
    out[i] = made.value + cast.value + after_braces + after_a_template;
}

struct Single {
    int only[1];
};
__device__ int constness(int *) { return 1; }
__device__ int constness(const int *) { return 2; }

// array_in_a_parameter: over its threads
__global__ void array_in_a_parameter(int *out, Single single) {
    int *own = (int *)single.only;
    *own += threadIdx.x;
    __syncthreads();
    out[THREAD] = *own * constness(single.only);
}

// call_in_a_subscript: on fibers
__global__ void call_in_a_subscript(int *out, int) {
    int count = 0;
    out[THREAD] = (&"abc"[0] + count)[counted(count)];
}

// call_in_a_target: on fibers
__global__ void call_in_a_target(int *out, int) {
    int count = 0, cells[2] = {};
    cells[counted(count)] = count + 5;
    out[THREAD] = cells[1];
}

// shuffle_whose_mask_counts: on fibers
__global__ void shuffle_whose_mask_counts(int *out, int n) {
    int count = 0, first = __shfl_sync((count++, ~0u), n, 0);
    out[THREAD] = first + count;
}

__device__ int overloaded(int) { return 1; }
__device__ int overloaded_together(float value) {
    __syncthreads();
    return overloaded(value);
}
__device__ int overloaded(float) { return 2; }

// later_overload: on fibers
__global__ void later_overload(int *out, int) { out[THREAD] = overloaded_together(1.5f); }

// directive_in_a_scope: on fibers
__global__ void directive_in_a_scope(int *out, int) {
    {
        using namespace other;
        __syncthreads();
    }
    out[THREAD] = shifted(1);
}

__device__ int size_of_level() {
    __syncthreads();
    return sizeof level;
}

// parameter_that_hides: on fibers
__global__ void parameter_that_hides(int *out, char level) { out[THREAD] = size_of_level(); }

// own_initialiser: on fibers
__global__ void own_initialiser(int *out, int) {
    int pair[2] = {int(THREAD), pair[0] + 1};
    __syncthreads();
    out[THREAD] = pair[1];
}

// bare_label: one thread at a time
__global__ void bare_label(int *out, int) {
    switch (threadIdx.x)
    case 1:
        out[THREAD] = 5;
}

// declaration_in_brackets: on fibers
__global__ void declaration_in_brackets(int *out, int) {
    Boxed box = {7};
    {
        Boxed(box);
        __syncthreads();
        box.value = 1;
    }
    out[THREAD] = box.value;
}

// address_in_other_words: on fibers
__global__ void address_in_other_words(int *out, int) {
    int value = out[THREAD] + THREAD, *address = bitand value;
    __syncthreads();
    out[THREAD] = *address;
}

// address_of_the_index: on fibers
__global__ void address_of_the_index(int *out, int) {
    const unsigned *x = &threadIdx.x + out[9000];
    __syncthreads();
    out[THREAD] = *x;
}

// stride_that_no_thread_takes: over its threads
__global__ void stride_that_no_thread_takes(int *out, int n) {
    int workers = blockIdx.x % 3;
    if (threadIdx.x >= workers)
        return;
    for (int i = threadIdx.x; i < n; i += workers)
        out[THREAD] += i;
}

// stride_left_by_a_return: over its threads
__global__ void stride_left_by_a_return(int *out, int n) {
    for (int i = threadIdx.x; i < n; i += n - 103)
        if (++out[THREAD] > 3)
            return;
}

struct Watcher {
    const int *seen;
    __device__ Watcher(const int &value) : seen(&value) {}
};
__device__ Watcher passed(Watcher watcher) { return watcher; }

// references_by_conversion: over its threads
__global__ void references_by_conversion(int *out, int n) {
    int converted = 1, assigned = 1, second = 1;
    Watcher watcher(n);
    const int *first = passed(converted).seen, *after_a_comma = &(n++, second);
    watcher = assigned;
    converted = 2, assigned = 3, second = 4;
    out[THREAD] = *first + *watcher.seen + *after_a_comma;
}

// temporary_in_a_member: on fibers
__global__ void temporary_in_a_member(int *out, int) {
    Held kept{int(THREAD) + 1};
    __syncthreads();
    out[THREAD] = kept.value;
}

__device__ const int *inside_of(const Boxed &box) { return &box.value; }
__device__ int read_together(const int *address) {
    __syncthreads();
    return *address;
}

// temporary_in_an_argument: on fibers
__global__ void temporary_in_an_argument(int *out, int) {
    out[THREAD] = read_together(inside_of(Boxed{int(THREAD)}));
}

template <int Count = 3>
__device__ int count_of(int (&cells)[Count]) {
    __syncthreads();
    return Count + cells[0];
}

// deduced_over_a_default: on fibers
__global__ void deduced_over_a_default(int *out, int) {
    int five[5] = {};
    out[THREAD] = count_of(five);
}

// deduced_under_another_name: on fibers
__global__ void deduced_under_another_name(int *out, int) {
    quad four = {};
    out[THREAD] = bytes_in(four);
}

template <class T>
__device__ int kind_as(T &object) {
    __syncthreads();
    return object.kind();
}

// base_as_an_argument: on fibers
__global__ void base_as_an_argument(int *out, int) {
    Derived object;
    out[THREAD] = kind_as<Base>(object);
}

// hidden_type: over its threads
__global__ void hidden_type(int *out, int) {
    typedef int number;
    {
        number value = 0;
        typedef char number;
        value = 300 + threadIdx.x;
        out[THREAD] = value + sizeof(number);
    }
}

__device__ const unsigned *x_of(const uint3 &index) { return &index.x; }

// index_by_reference: on fibers
__global__ void index_by_reference(int *out, int) {
    const unsigned *x = x_of(threadIdx);
    __syncthreads();
    out[THREAD] = *x;
}

// address_through_a_member_pointer: on fibers
__global__ void address_through_a_member_pointer(int *out, int) {
    Boxed box = {int(THREAD)};
    int *value = &(box.*boxed_value);
    __syncthreads();
    out[THREAD] = *value;
}

#elif PART == 1 // An operator that reads memory

struct Cell {
    int *address;
    __device__ operator int() const { return *address; }
};

// reading_operator: over its threads
__global__ void reading_operator(int *out, int) {
    int i = THREAD, old = Cell{out + i};
    out[i] = 7;
    __syncthreads();
    out[i] += old;
}

// operator_of_a_parameter: over its threads
__global__ void operator_of_a_parameter(Cell first, int) {
    if (blockIdx.x + blockIdx.y > 0)
        return;
    int old = first + threadIdx.x;
    __syncthreads();
    first.address[THREAD] = 7;
    __syncthreads();
    first.address[THREAD] += old;
}

__device__ int(level);
struct Reader {
    __device__ operator int() const { return level; }
};
constexpr Reader reader{};

// unseen_globals: over its threads
__global__ void unseen_globals(int *out, int) {
    if (blockIdx.x + blockIdx.y > 0)
        return;
    if (IN_BLOCK == 0)
        level = 1;
    __syncthreads();
    int direct = level + threadIdx.x, converted = reader + threadIdx.x;
    __syncthreads();
    if (IN_BLOCK == 0)
        level = 50;
    __syncthreads();
    out[THREAD] = direct + converted;
}

#elif PART == 2 // One that counts

struct Tickets {
    int *next;
    __device__ operator int() const { return atomicAdd(next, 1); }
};

// counting_operator: one thread at a time
__global__ void counting_operator(Tickets tickets, int) {
    int ticket = tickets;
    tickets.next[1 + ticket] = 1;
}

#elif PART == 3 // One that changes its operand

struct Step {};
__device__ void operator>>(Step, int &value) { value++; }

// changing_operator: one thread at a time
__global__ void changing_operator(int *out, int) {
    Step step;
    int row = THREAD - threadIdx.x + out[9000], at = row + threadIdx.x;
    step >> at;
    out[at] = THREAD;
}

#elif PART == 4 // A lambda that leaves its function

__device__ auto indexer() {
    return [] { return threadIdx.x; };
}

// returned_lambda: on fibers
__global__ void returned_lambda(int *out, int) {
    auto index = indexer();
    __syncthreads();
    out[THREAD] = index();
}

#elif PART == 5 // What only the compiler can tell

typedef int &cell;

// reference_under_another_name: did not accept
__global__ void reference_under_another_name(int *out, int) {
    int value = out[THREAD];
    cell same = value;
    value = THREAD;
    out[THREAD] = same;
}

#elif PART == 6

// destructor_in_an_inner_scope: did not accept
__global__ void destructor_in_an_inner_scope(int *out, int) {
    {
        __syncthreads();
        Adder adder{out + THREAD};
    }
    out[THREAD] *= 5;
}

#elif PART == 7

// temporary_with_a_destructor: did not accept
__global__ void temporary_with_a_destructor(int *out, int) {
    const Adder &adder = Adder{out + THREAD};
    __syncthreads();
    out[THREAD] = 5;
}

#elif PART == 8 // Operators that keep, store, or mind const

struct Pair {
    int x, y;
    __device__ void operator*=(const Pair &other) { x += other.y + 1, y += other.x + 2; }
};
struct Sum {
    const Pair &left, &right;
};
__device__ Sum operator+(const Pair &left, const Pair &right) { return {left, right}; }

// operands_kept: over its threads
__global__ void operands_kept(int *out, int) {
    Pair left = {int(THREAD), 2}, right = {3, int(IN_BLOCK)};
    auto copy = Pair(right);
    auto sum = left + copy;
    __syncthreads();
    out[THREAD] = sum.left.x + sum.right.y;
}

// operands_that_overlap: over its threads
__global__ void operands_that_overlap(int *out, int n) {
    Pair *to = (Pair *)out, *from = (Pair *)(out + n - 103);
    int i = THREAD;
    to[i] *= from[i];
}

// casts_that_overlap: over its threads
__global__ void casts_that_overlap(int *out, int n) {
    int i = THREAD, *from = out + n - 103;
    ((Pair *)out)[i] *= ((Pair *)from)[i];
}

struct Crossing {
    __device__ Crossing(int *to, const int *from) { to[0] = from[1] + 1, to[1] = from[0] + 2; }
};

// arguments_that_overlap: over its threads
__global__ void arguments_that_overlap(int *out, int n) {
    int i = 2 * THREAD, *from = out + n - 103;
    Crossing named(out + i, from + i);
    __syncthreads();
    Crossing{out + i, from + i};
}

struct Choosy {
    int unused;
    __device__ int operator[](int) { return 1; }
    __device__ int operator[](int) const { return 2; }
    __device__ int operator[](long long) { return 3; }
    __device__ int operator[](long) { return 3; }
};

// subscript_overloads: over its threads
__global__ void subscript_overloads(int *out, Choosy given) {
    __shared__ Choosy shared[1];
    int x = threadIdx.x;
    out[THREAD] = 10 * given[x] + shared[0][x];
}

struct Parity {
    int value;
    __device__ operator int() const { return value; }
};
__device__ bool operator<(unsigned x, Parity) { return x % 2; }

// comparison_of_a_class: over its threads
__global__ void comparison_of_a_class(int *out, const Parity parity) {
    if (threadIdx.x < parity)
        out[THREAD] = 1;
}

#elif PART == 9 // An assignment that counts

struct Total {
    int *sum;
    __device__ void operator+=(int value) { atomicAdd(sum, value); }
};

// counting_assignment: one thread at a time
__global__ void counting_assignment(Total total, int n) { total += n; }

#elif PART == 10 // A constructor that counts

struct Ticket {
    int number;
    __device__ Ticket(int *next) : number(atomicAdd(next, 1)) {}
};

// counting_constructor: one thread at a time
__global__ void counting_constructor(int *out, int) {
    int number = static_cast<Ticket>(out).number;
    out[1 + number] = 1;
}

#elif PART == 11 // A function pointer to one of several overloads

__device__ int own_x(int) { return threadIdx.x; }
inline int own_x(float) { return 0; }
__device__ int called(int (*function)(int)) { return function(0); }

// overload_by_address: one thread at a time
__global__ void overload_by_address(int *out, int) { out[THREAD] = called(own_x); }

#elif PART == 12 // More that only the compiler can tell

typedef int &cell;
__device__ void raise_by_one(cell value) { value++; }

// parameter_under_another_name: did not accept
__global__ void parameter_under_another_name(int *out, int) {
    int i = THREAD + out[9000];
    raise_by_one(i);
    out[i] = 1;
}

#elif PART == 13

// destructor_before_a_return: did not accept
__global__ void destructor_before_a_return(int *out, int n) {
    if (out[THREAD] < n) {
        Adder adder{out + THREAD};
    } else
        return;
    out[THREAD] *= 5;
}

#elif PART == 14

// division_by_a_constant_zero: did not accept
__global__ void division_by_a_constant_zero(int *out, int n) {
    constexpr int zero = 0;
    if (threadIdx.x > 100 && n / zero > 3)
        out[THREAD] = 1;
}

#elif PART == 15 // References to threadIdx

__device__ const unsigned &own_x() { return threadIdx.x; }
__device__ const uint3 *own_index() { return &threadIdx; }
__device__ void find_x(const unsigned **out_address) {
    const auto &x = threadIdx.x;
    *out_address = &x;
}
__device__ const unsigned &same(const unsigned &value) { return value; }
struct Place {
    const unsigned *x;
    __device__ void find() { x = &(blockDim.x > 1 ? threadIdx.x : threadIdx.y); }
};

// index_in_references: on fibers
__global__ void index_in_references(int *out, int) {
    const unsigned &x = threadIdx.x;
    auto &all = threadIdx;
    __syncthreads();
    out[THREAD] = x + 100 * all.y;
}

// index_returned_by_reference: on fibers
__global__ void index_returned_by_reference(int *out, int) {
    const unsigned *x = &own_x();
    __syncthreads();
    out[THREAD] = *x;
}

// index_returned_by_address: on fibers
__global__ void index_returned_by_address(int *out, int n) {
    auto all = own_index();
    int first = __shfl_sync(~0u, n, 0);
    out[THREAD] = all->x + first;
}

// index_through_a_parameter: on fibers
__global__ void index_through_a_parameter(int *out, int) {
    const unsigned *x;
    find_x(&x);
    __syncthreads();
    out[THREAD] = *x;
}

// index_passed_back: on fibers
__global__ void index_passed_back(int *out, int) {
    auto x = &same(threadIdx.x);
    __syncthreads();
    out[THREAD] = *x;
}

// index_in_a_member: on fibers
__global__ void index_in_a_member(int *out, int) {
    Place place;
    place.find();
    __syncthreads();
    out[THREAD] = *place.x;
}

template <class T>
__device__ void add_to(int &total, const T &value) {
    total += value;
}

// index_only_read: over its threads
__global__ void index_only_read(int *out, int n) {
    dim3 all = threadIdx;
    int total = n & threadIdx.x;
    add_to(total, threadIdx.y);
    __syncthreads();
    out[THREAD] = total + all.x + min(threadIdx.x, 7u);
}

#elif PART == 16 // Classes that keep threadIdx

struct Seen {
    const unsigned &value;
};
struct Watcher {
    const unsigned *address;
    __device__ Watcher(const unsigned &value) : address(&value) {}
};
__device__ Seen seen_x() { return {threadIdx.x}; }

// index_in_a_returned_class: on fibers
__global__ void index_in_a_returned_class(int *out, int) {
    auto seen = seen_x();
    __syncthreads();
    out[THREAD] = seen.value;
}

// index_by_construction: on fibers
__global__ void index_by_construction(int *out, int) {
    Watcher watcher(threadIdx.x);
    __syncthreads();
    out[THREAD] = *watcher.address;
}

// index_by_conversion: on fibers
__global__ void index_by_conversion(int *out, int) {
    Watcher watcher = threadIdx.x;
    __syncthreads();
    out[THREAD] = *watcher.address;
}

// index_copied: over its threads
__global__ void index_copied(int *out, int) {
    const int x = threadIdx.x, y = threadIdx.y, z = static_cast<int>(threadIdx.z);
    auto again = threadIdx.x;
    __syncthreads();
    out[THREAD] = x + y + z + again;
}

#elif PART == 17 // Floating-point values whose types are not spelt out

// As in fused_once, the first use of x cannot fuse its product with its sum, and a second one could.
#define EXPECT_ONE_ROUNDING(scale, offset)                                                                   \
    auto product = threadIdx.x * (scale);                                                                    \
    auto x = product - (offset);                                                                             \
    ((float *)out)[THREAD + 8192] = product;                                                                 \
    out[THREAD] = __float_as_int(x);                                                                         \
    __syncthreads();                                                                                         \
    out[THREAD] = out[THREAD] == __float_as_int(x)

template <class T>
struct Line {
    T scale, offset;
};
template <class T>
struct Same {
    using type = T;
};
using real = Same<float>::type;
constexpr auto deduced_scale = 0.1f, deduced_offset = 0.3f;
constexpr real aliased_scale = 0.1f, aliased_offset = 0.3f;
constexpr Line<float> line = {0.1f, 0.3f};

// deduced_constants: over its threads
__global__ void deduced_constants(int *out, int) { EXPECT_ONE_ROUNDING(deduced_scale, deduced_offset); }

// aliased_constants: over its threads
__global__ void aliased_constants(int *out, int) { EXPECT_ONE_ROUNDING(aliased_scale, aliased_offset); }

// members_of_a_template: over its threads
__global__ void members_of_a_template(int *out, int) { EXPECT_ONE_ROUNDING(line.scale, line.offset); }

// deduced_from_loads: over its threads
__global__ void deduced_from_loads(int *out, int n) {
    __shared__ float given[2];
    if (IN_BLOCK == 0)
        given[0] = n / 1030.f, given[1] = 0.3f;
    __syncthreads();
    float *from = given;
    auto scale = from[0], offset = from[1];
    EXPECT_ONE_ROUNDING(scale, offset);
}

template <class T>
// type_of_a_template<float>: over its threads
__global__ void type_of_a_template(int *out, int n) {
    auto scale = (T)n / 1030, offset = (T)3 / 10;
    EXPECT_ONE_ROUNDING(scale, offset);
}

#endif
