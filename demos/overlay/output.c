#include "output.h"

#include <errno.h>
#include <string.h>

adl_status cannot_write(const char *path) {
    return adl_fail(ADL_E_ARGUMENT, "cannot write '%s': %s", path, strerror(errno));
}

adl_status check_writable(const char *path) {
    FILE *created = fopen(path, "wbx");
    FILE *file = created ? created : fopen(path, "ab");
    if (!file) return cannot_write(path);
    fclose(file);
    if (created) remove(path);
    return ADL_SUCCESS;
}

adl_status close_output(FILE *file, const char *path) {
    const bool written = !ferror(file);
    return fclose(file) == 0 && written ? ADL_SUCCESS : cannot_write(path);
}
