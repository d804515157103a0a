#include "cuda/load.h"

#include "core/param.h"
#include "cpu/cpu.h"
#include <dlfcn.h>

#define MODULE_NAME "libcoppice-cuda.so"

/* Launchers say which of a machine's ranks a process is, so that each can take its own GPU. */
static int local_rank(void)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                                            "SLURM_LOCALID"};
    for (gsize i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *text = g_getenv(variables[i]);
        gint64 rank = 0;
        if (text != NULL && g_ascii_string_to_signed(text, 10, 0, G_MAXINT, &rank, NULL))
            return (int)rank;
    }
    return 0;
}

static gboolean read_memory_limit(double *limit, GError **error)
{
    const char *text = g_getenv("COPPICE_CUDA_MEMORY");
    guint64 bytes = G_MAXUINT64;
    if (text != NULL && *text != '\0' && !cop_parse_size(text, &bytes))
        return cop_fail(error, COP_ERROR_USAGE,
                        "COPPICE_CUDA_MEMORY cannot be \"%s\": it takes a size, such as 2G", text);
    *limit = (double)bytes;
    return TRUE;
}

/* The module is never closed: the CUDA runtime has threads and exit handlers of its own. */
static gboolean load_module(const char *path, const CopCudaModule **module, GError **error)
{
    if (path == NULL || !g_file_test(path, G_FILE_TEST_EXISTS))
        return cop_fail(
            error, COP_ERROR_UNAVAILABLE,
            "Coppice was built without CUDA; build it with -Dcuda=enabled where nvcc is found");
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    *module = library != NULL ? dlsym(library, "cop_cuda_module") : NULL;
    if (*module == NULL)
        return cop_fail(error, COP_ERROR_UNAVAILABLE, "its module does not load: %s", dlerror());
    if (!g_str_equal((*module)->version, COP_VERSION))
        return cop_fail(error, COP_ERROR_UNAVAILABLE, "%s belongs to Coppice %s, and this is %s",
                        path, (*module)->version, COP_VERSION);
    return TRUE;
}

char *cop_cuda_open(const char *path, CopCudaDevice *device, GError **error)
{
    const CopCudaModule *module = NULL;
    const CopDevice *host = cop_cpu_device(g_getenv("COPPICE_ISA"), error);
    if (host == NULL || !read_memory_limit(&device->memory_limit, error) ||
        !load_module(path, &module, error))
        return NULL;
    device->device.arithmetic = host->arithmetic;
    return module->open(device, local_rank(), error);
}

typedef struct {
    CopCudaDevice device;
    char *description;
    GError *error;
} Installed;

/* Looks only beside the file that holds this code, never along a search path. */
static char *find_module(void)
{
    static const char anchor = 0;
    Dl_info self;
    if (dladdr(&anchor, &self) == 0 || strchr(self.dli_fname, '/') == NULL)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(self.dli_fname);
    return g_build_filename(folder, MODULE_NAME, NULL);
}

gboolean cop_cuda_is_built(void)
{
    g_autofree char *path = find_module();
    return path != NULL && g_file_test(path, G_FILE_TEST_EXISTS);
}

static gpointer open_installed(gpointer data)
{
    Installed *installed = data;
    g_autofree char *path = find_module();
    installed->description = cop_cuda_open(path, &installed->device, &installed->error);
    return installed;
}

static const Installed *get_installed(GError **error)
{
    static GOnce once = G_ONCE_INIT;
    static Installed installed;
    g_once(&once, open_installed, &installed);
    if (installed.error == NULL)
        return &installed;
    g_propagate_error(error, g_error_copy(installed.error));
    return NULL;
}

const CopDevice *cop_cuda_device(GError **error)
{
    const Installed *installed = get_installed(error);
    return installed != NULL ? &installed->device.device : NULL;
}

char *cop_cuda_probe(GError **error)
{
    const Installed *installed = get_installed(error);
    return installed != NULL ? g_strdup(installed->description) : NULL;
}
