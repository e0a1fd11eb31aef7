/* cukit._native: the calls for which ctypes is too slow, and Ctrl-C. Each call returns a cukit_status, which
 * the package turns into an exception. */
#ifndef CUKIT_PYTHON_NATIVE_H
#define CUKIT_PYTHON_NATIVE_H

#include <Python.h>
#include <cukit/cukit.h>
#include <stdbool.h>

/* handle.c: the base class of everything that has a handle. */
typedef struct handle_object {
    PyObject base;
    cukit_handle handle;
    char is_released;
    struct handle_object *device; /* which it keeps open; NULL if it has none */
} handle_object;

extern PyTypeObject *handle_type;
bool handle_add_type(PyObject *module);

/* arguments.c. Each that returns false has set an exception. */

bool argument_count_is(Py_ssize_t count, Py_ssize_t wanted);
/* 0 if it has none. */
cukit_handle argument_handle(PyObject *value);
/* Takes a handle, None, an int, a float, or bytes, which must outlive `out_arg`. Anything else gives a kind
 * of 0. */
bool argument_convert(PyObject *value, cukit_arg *out_arg);
/* Takes None, a size, or a sequence of up to three. */
bool argument_sizes(PyObject *value, uint64_t out_sizes[3]);
bool argument_natural(PyObject *value, uint64_t *out_natural);
/* Where a NumPy array's first element is. */
bool argument_data(PyObject *array, void **out_data);

/* calls.c and views.c: _native.pyi describes them. */
typedef PyObject *fast_call(PyObject *module, PyObject *const *args, Py_ssize_t count);
fast_call call_address, call_create, call_gemv_host, call_indexed, call_launch, call_pack, call_read,
    call_view, call_wait, call_write;

#endif
