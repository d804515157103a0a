#include "io/hdf5/conventions.h"

#include "io/result/layout.h"

static gboolean has_format(const CopHdf5Reader *reader, const char *format)
{
    g_autofree char *stated = cop_hdf5_read_word(reader, "/", "format");
    return g_strcmp0(stated, format) == 0;
}

static gboolean is_result(const CopHdf5Reader *reader)
{
    return has_format(reader, COP_RESULT_FORMAT);
}

static gboolean is_own_matrix(const CopHdf5Reader *reader)
{
    return has_format(reader, COP_MATRIX_FORMAT);
}

static gboolean is_gctx(const CopHdf5Reader *reader)
{
    return cop_hdf5_has(reader, "/0/DATA/0");
}

static gboolean is_anndata(const CopHdf5Reader *reader)
{
    g_autofree char *index = cop_hdf5_read_word(reader, "/obs", "_index");
    g_auto(CopHandle) obs = cop_hdf5_reach(reader, "/obs", NULL);
    g_auto(CopHandle) type = H5Dget_type(obs);
    return (index || H5Tget_class(type) == H5T_COMPOUND) && cop_hdf5_has(reader, "/var");
}

static gboolean is_loom(const CopHdf5Reader *reader)
{
    return cop_hdf5_has(reader, "/row_attrs") && cop_hdf5_has(reader, "/col_attrs");
}

/* The group is "matrix", or before Cell Ranger 3 one for each genome. */
static gboolean is_10x(const CopHdf5Reader *reader)
{
    g_autoptr(GPtrArray) members = cop_hdf5_list(reader, "/");
    for (guint i = 0; i < members->len; i++) {
        g_autofree char *group = cop_hdf5_join("/", members->pdata[i]);
        g_autofree char *barcodes = cop_hdf5_join(group, "barcodes");
        if (cop_hdf5_is_sparse(reader, group) && cop_hdf5_has(reader, barcodes))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_matlab(const CopHdf5Reader *reader)
{
    gsize length;
    return g_str_has_prefix(cop_source_get_head(reader->source, &length), "MATLAB 7.3");
}

const CopHdf5Convention *cop_hdf5_find_convention(const CopHdf5Reader *reader)
{
    static const CopHdf5Convention conventions[] = {
        {"result", is_result, "/matrix", COP_AXIS_ROWS, cop_hdf5_name_own},
        {"hdf5", is_own_matrix, "/matrix", COP_AXIS_ROWS, cop_hdf5_name_own},
        {"gctx", is_gctx, "/0/DATA/0/matrix", COP_AXIS_COLUMNS, cop_hdf5_name_gctx},
        {"h5ad", is_anndata, "/X", COP_AXIS_ROWS, cop_hdf5_name_anndata},
        {"loom", is_loom, "/matrix", COP_AXIS_ROWS, cop_hdf5_name_loom},
        {"10x-hdf5", is_10x, "/matrix", COP_AXIS_ROWS, cop_hdf5_name_10x},
        {"matlab", is_matlab, NULL, COP_AXIS_COLUMNS, cop_hdf5_name_by_siblings},
        {"hdf5", NULL, NULL, COP_AXIS_ROWS, cop_hdf5_name_by_siblings},
    };
    const CopHdf5Convention *convention = conventions;
    while (convention->matches && !convention->matches(reader))
        convention++;
    return convention;
}
