#include "core/tuning.h"

#include "cpu/cpu.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>

#define VERSION 1

char *cop_tuning_get_path(void)
{
    return g_build_filename(g_get_user_config_dir(), "coppice", "tuning.ini", NULL);
}

static char *read_processor_name(void)
{
    char line[256], *name = NULL;
    FILE *stream = fopen("/proc/cpuinfo", "re");
    while (stream != NULL && name == NULL && fgets(line, sizeof line, stream) != NULL)
        if (g_str_has_prefix(line, "model name") && strchr(line, ':') != NULL)
            name = g_strstrip(g_strdelimit(strchr(line, ':') + 1, "[]", ' '));
    if (stream != NULL)
        fclose(stream);
    return g_strdup(name != NULL ? name : "unknown");
}

/* The nodes of a cluster share a home folder, so the group names the processor. */
static char *name_group(const char *precision)
{
    const CopDevice *device = cop_cpu_device(g_getenv("COPPICE_ISA"), NULL);
    g_autofree char *processor = read_processor_name();
    return g_strjoin(" ", "dist", precision, device != NULL ? device->name : "", processor, NULL);
}

/* A file that is not there is empty. */
static GKeyFile *read_file(const char *path, GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autoptr(GError) fault = NULL;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&file);
    if (!g_key_file_load_from_file(file, path, G_KEY_FILE_KEEP_COMMENTS, &fault))
        g_set_error(error, COP_ERROR, COP_ERROR_FILE, "cannot read %s: %s", path, fault->message);
    else if (g_key_file_get_integer(file, "coppice", "version", NULL) != VERSION)
        g_set_error(error, COP_ERROR, COP_ERROR_FILE,
                    "%s is not of version %d, which this release reads", path, VERSION);
    else
        return g_steal_pointer(&file);
    return NULL;
}

gboolean cop_tuning_load(const char *precision, CopBlocks *blocks, GError **error)
{
    g_autofree char *path = cop_tuning_get_path();
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return FALSE;
    g_autofree char *group = name_group(precision);
    g_autoptr(GKeyFile) file = read_file(path, error);
    if (file == NULL || !g_key_file_has_group(file, group))
        return FALSE;
    *blocks = (CopBlocks){g_key_file_get_integer(file, group, "block", NULL),
                          g_key_file_get_integer(file, group, "column-block", NULL)};
    if (MIN(blocks->rows, blocks->columns) < 1 ||
        MAX(blocks->rows, blocks->columns) > COP_LARGEST_BLOCK)
        return cop_fail(error, COP_ERROR_FILE,
                        "%s: [%s] needs a block and a column-block from 1 to %d", path, group,
                        COP_LARGEST_BLOCK);
    return TRUE;
}

gboolean cop_tuning_save(const char *precision, CopBlocks blocks, GError **error)
{
    g_autofree char *path = cop_tuning_get_path(), *folder = g_path_get_dirname(path);
    g_autofree char *group = name_group(precision);
    g_autoptr(GError) fault = NULL;
    g_autoptr(GKeyFile) file = read_file(path, error);
    if (file == NULL) {
        cop_error_add_advice(error, "remove it to start afresh");
        return FALSE;
    }
    g_key_file_set_integer(file, "coppice", "version", VERSION);
    g_key_file_set_integer(file, group, "block", blocks.rows);
    g_key_file_set_integer(file, group, "column-block", blocks.columns);
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return cop_fail(error, COP_ERROR_FILE, "cannot make %s: %s", folder, g_strerror(errno));
    if (!g_key_file_save_to_file(file, path, &fault))
        return cop_fail(error, COP_ERROR_FILE, "cannot write %s: %s", path, fault->message);
    return TRUE;
}
