/* The module, and Ctrl-C. While the main thread waits in cukit, it runs Python's signal handlers. If one
 * raises, the device's work is cancelled, and the exception is raised again once the call has returned. */
#include "native.h"

static struct { PyObject *type, *value, *traceback; } raised;
static _Thread_local bool is_in_handlers;

static int raise_again(void *unused) {
    (void)unused;
    PyErr_Restore(raised.type, raised.value, raised.traceback);
    raised.type = NULL;
    return -1;
}

static int32_t run_handlers(void *unused) {
    (void)unused;
    if (raised.type || !Py_IsInitialized())
        return raised.type != NULL;
    PyGILState_STATE state = PyGILState_Ensure();
    is_in_handlers = true;
    if (PyErr_CheckSignals() != 0) {
        PyErr_Fetch(&raised.type, &raised.value, &raised.traceback);
        Py_AddPendingCall(raise_again, NULL);
    }
    is_in_handlers = false;
    PyGILState_Release(state);
    return raised.type != NULL;
}

static int watch_signals(void *unused) {
    (void)unused;
    cukit_set_interrupter(run_handlers, NULL);
    return 0;
}

static PyObject *is_interrupting(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    return PyBool_FromLong(is_in_handlers);
}

#define FAST(name)                                                                                           \
    { #name, (PyCFunction)(void (*)(void))call_##name, METH_FASTCALL }

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void) {
    static PyMethodDef functions[] = {FAST(address),
                                      FAST(create),
                                      FAST(gemv_host),
                                      FAST(indexed),
                                      FAST(launch),
                                      FAST(pack),
                                      FAST(read),
                                      FAST(view),
                                      FAST(wait),
                                      FAST(write),
                                      {"is_interrupting", is_interrupting, METH_NOARGS},
                                      {NULL}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "cukit._native", NULL, -1, functions};
    PyObject *module = PyModule_Create(&definition);
    if (!module || !handle_add_type(module) ||
        PyModule_AddStringConstant(module, "VERSION", CUKIT_VERSION) != 0) {
        Py_XDECREF(module);
        return NULL;
    }
    /* Pending calls run on the main thread, whichever thread imports. */
    Py_AddPendingCall(watch_signals, NULL);
    return module;
}
