#include "remote/programs.h"

#include "remote/config.h"
#include <dlfcn.h>

char *cop_program_path(const char *name)
{
    static const char anchor = 0;
    Dl_info library = {0};
    g_autofree char *path = dladdr(&anchor, &library) ? realpath(library.dli_fname, NULL) : NULL;
    g_autofree char *folder = g_path_get_dirname(path != NULL ? path : "/");
    g_autofree char *relative = g_build_filename(COP_BIN_FROM_LIB, name, NULL);
    return g_canonicalize_filename(relative, folder);
}
