#include "error.h"

#include "platform.h"
#include "text.h"

#include <stdlib.h>

static _Thread_local const char *last_error = "";

const char *adl_last_error(void) {
    return last_error;
}

adl_status adl_fail(adl_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = adl_format_list(format ? format : "no reason was given", arguments);
    va_end(arguments);
    if (text && adl_thread_keep(text)) {
        last_error = text;
    } else {
        free(text);
        last_error = "out of host memory while describing a failure";
    }
    return status;
}

adl_status adl_blame(const char *call, adl_status status) {
    return status == ADL_SUCCESS ? status : adl_fail(status, "%s: %s", call, adl_last_error());
}

#define NAME(constant)                                                                             \
    case constant: return #constant

const char *adl_status_name(adl_status status) {
    switch (status) {
        NAME(ADL_SUCCESS);
        NAME(ADL_E_ARGUMENT);
        NAME(ADL_E_UNSUPPORTED);
        NAME(ADL_E_NO_DEVICE);
        NAME(ADL_E_MEMORY);
        NAME(ADL_E_BUILD);
        NAME(ADL_E_DRIVER);
    default: return "unknown status";
    }
}

/* The errors that the library's own checks leave possible. */
static const char *cl_error_name(cl_int error) {
    switch (error) {
        NAME(CL_DEVICE_NOT_AVAILABLE);
        NAME(CL_COMPILER_NOT_AVAILABLE);
        NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        NAME(CL_OUT_OF_RESOURCES);
        NAME(CL_OUT_OF_HOST_MEMORY);
        NAME(CL_PROFILING_INFO_NOT_AVAILABLE);
        NAME(CL_MAP_FAILURE);
        NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        NAME(CL_INVALID_VALUE);
        NAME(CL_INVALID_DEVICE);
        NAME(CL_INVALID_CONTEXT);
        NAME(CL_INVALID_COMMAND_QUEUE);
        NAME(CL_INVALID_MEM_OBJECT);
        NAME(CL_INVALID_KERNEL_ARGS);
        NAME(CL_INVALID_EVENT_WAIT_LIST);
        NAME(CL_INVALID_EVENT);
        NAME(CL_INVALID_OPERATION);
        NAME(CL_INVALID_BUFFER_SIZE);
        NAME(CL_INVALID_GLOBAL_WORK_SIZE);
    default: return "an OpenCL error";
    }
}

adl_status adl_check_cl(const char *call, const char *doing, cl_int error) {
    if (error == CL_SUCCESS) return ADL_SUCCESS;
    const bool memory = error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY;
    return adl_fail(memory ? ADL_E_MEMORY : ADL_E_DRIVER, "%s: %s failed with %s (%d)", call, doing,
                    cl_error_name(error), (int)error);
}
