#include "remote/programs.h"

#include "remote/config.h"
#include <dlfcn.h>

static char *from_library(const char *relative)
{
    static const char anchor = 0;
    Dl_info library = {0};
    g_autofree char *path = dladdr(&anchor, &library) ? realpath(library.dli_fname, NULL) : NULL;
    g_autofree char *folder = g_path_get_dirname(path != NULL ? path : "/");
    return g_canonicalize_filename(relative, folder);
}

char *cop_program_path(const char *name)
{
    g_autofree char *relative = g_build_filename(COP_BIN_FROM_LIB, name, NULL);
    return from_library(relative);
}

gboolean cop_module_is_installed(const char *name)
{
    g_autofree char *path = from_library(name);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}
