#include "native.h"

enum { USUAL_ARGUMENTS = 16, NEEDS_CONVERSION = -1 };

static PyObject *finish(PyThreadState *thread, cukit_status status) {
    PyEval_RestoreThread(thread);
    return PyLong_FromLong(status);
}

static PyObject *launch_with(cukit_kernel kernel, const cukit_launch *launch, PyObject *values,
                             Py_ssize_t count, cukit_arg *converted) {
    for (Py_ssize_t i = 0; i < count; i++) {
        if (!argument_convert(PyTuple_GetItem(values, i), &converted[i]))
            return NULL;
        if (!converted[i].kind)
            return PyLong_FromLong(NEEDS_CONVERSION);
    }
    PyThreadState *thread = PyEval_SaveThread();
    return finish(thread, cukit_kernel_launch(kernel, launch, converted, (uint32_t)count));
}

PyObject *call_launch(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    cukit_launch launch = {0};
    uint64_t timeout_ms = 0;
    if (!argument_count_is(count, 8) || !argument_sizes(args[2], launch.threads) ||
        !argument_sizes(args[3], launch.grid) || !argument_sizes(args[4], launch.block) ||
        !argument_natural(args[5], &launch.shared_bytes) || !argument_natural(args[6], &timeout_ms))
        return NULL;
    launch.timeout_ms = (uint32_t)timeout_ms;
    launch.flags = PyObject_IsTrue(args[7]) > 0 ? CUKIT_LAUNCH_WHOLE : 0;
    Py_ssize_t value_count = PyTuple_Size(args[1]);
    if (PyErr_Occurred())
        return NULL;
    cukit_arg usual[USUAL_ARGUMENTS];
    cukit_arg *converted = value_count <= USUAL_ARGUMENTS ? usual : PyMem_New(cukit_arg, (size_t)value_count);
    if (!converted)
        return PyErr_NoMemory();
    PyObject *status = launch_with(argument_handle(args[0]), &launch, args[1], value_count, converted);
    if (converted != usual)
        PyMem_Free(converted);
    return status;
}

PyObject *call_pack(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    cukit_arg converted;
    if (!argument_count_is(count, 2) || !argument_convert(args[0], &converted))
        return NULL;
    converted.kind = args[1] == Py_True ? CUKIT_ARG_KERNEL : converted.kind;
    return PyBytes_FromStringAndSize((const char *)&converted, sizeof converted);
}

PyObject *call_address(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    void *data = NULL;
    return argument_count_is(count, 1) && argument_data(args[0], &data) ? PyLong_FromVoidPtr(data) : NULL;
}

/* Host memory, given as an array and a count of its elements. */
typedef struct host_elements {
    void *data;
    uint64_t count;
} host_elements;

static bool take_elements(PyObject *const *args, host_elements *out_elements) {
    return argument_data(args[0], &out_elements->data) && argument_natural(args[1], &out_elements->count);
}

PyObject *call_write(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    host_elements source;
    if (!argument_count_is(count, 3) || !take_elements(args + 1, &source))
        return NULL;
    cukit_buffer buffer = argument_handle(args[0]);
    PyThreadState *thread = PyEval_SaveThread();
    return finish(thread, cukit_buffer_write(buffer, 0, source.data, source.count));
}

PyObject *call_read(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    host_elements destination;
    if (!argument_count_is(count, 3) || !take_elements(args + 1, &destination))
        return NULL;
    cukit_buffer buffer = argument_handle(args[0]);
    PyThreadState *thread = PyEval_SaveThread();
    return finish(thread, cukit_buffer_read(buffer, 0, destination.data, destination.count));
}

PyObject *call_gemv_host(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    host_elements x, y;
    uint64_t op = 0;
    if (!argument_count_is(count, 6) || !argument_natural(args[0], &op) || !take_elements(args + 2, &x) ||
        !take_elements(args + 4, &y))
        return NULL;
    cukit_matrix a = argument_handle(args[1]);
    PyThreadState *thread = PyEval_SaveThread();
    return finish(thread, cukit_blas_gemv_host((cukit_transpose)op, a, x.data, x.count, y.data, y.count));
}

PyObject *call_wait(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    if (!argument_count_is(count, 1))
        return NULL;
    cukit_device device = argument_handle(args[0]);
    PyThreadState *thread = PyEval_SaveThread();
    return finish(thread, cukit_device_wait(device));
}

PyObject *call_create(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    uint64_t type = 0, flags = 0, rows = 0, columns = 0, order = 0;
    const bool is_matrix = count == 6;
    if ((!is_matrix && !argument_count_is(count, 4)) || !argument_natural(args[1], &type) ||
        !argument_natural(args[2], &flags) || !argument_natural(args[3], &rows) ||
        (is_matrix && (!argument_natural(args[4], &columns) || !argument_natural(args[5], &order))))
        return NULL;
    cukit_device device = argument_handle(args[0]);
    cukit_handle made = 0;
    PyThreadState *thread = PyEval_SaveThread();
    const cukit_status status =
        is_matrix ? cukit_matrix_create_with(device, (cukit_type)type, rows, columns, (cukit_order)order,
                                             (uint32_t)flags, &made)
                  : cukit_buffer_create_with(device, (cukit_type)type, rows, (uint32_t)flags, &made);
    PyEval_RestoreThread(thread);
    return Py_BuildValue("iI", (int)status, (unsigned)made);
}
