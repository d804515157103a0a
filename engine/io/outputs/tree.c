#include "io/newick.h"
#include "io/npy.h"
#include "io/outputs/outputs.h"
#include "io/table/write.h"

static gboolean has_tree(const CopOutput *output, const CopResult *result)
{
    CopTree tree;
    return cop_result_get_tree(result, cop_output_get_axis(output, result), &tree);
}

static CopTree get_tree(const CopOutput *output, const CopResult *result)
{
    CopTree tree;
    cop_result_get_tree(result, cop_output_get_axis(output, result), &tree);
    return tree;
}

static gboolean write_npy(const CopOutput *output, const CopResult *result,
                          const CopDestination *to, GError **error)
{
    const CopTree tree = get_tree(output, result);
    cop_npy_write(to->stream, COP_TYPE_F64, tree.leaves - 1, 4, tree.merges);
    return TRUE;
}

static gboolean write_tsv(const CopOutput *output, const CopResult *result,
                          const CopDestination *to, GError **error)
{
    const CopTree tree = get_tree(output, result);
    cop_table_write_tree(to->stream, &tree);
    return TRUE;
}

static gboolean write_newick(const CopOutput *output, const CopResult *result,
                             const CopDestination *to, GError **error)
{
    const CopTree tree = get_tree(output, result);
    const CopNames *names =
        cop_matrix_get_names(cop_result_get_matrix(result), cop_output_get_axis(output, result));
    return cop_newick_write(to->stream, &tree, cop_names_get_names(names), error);
}

static const CopOutputFormat formats[] = {
    {".npy", .write = write_npy},
    {".tsv", .write = write_tsv},
    {".nwk", .write = write_newick},
    {".cdt", .write = cop_cdt_write, .companions = (const char *const[]){".gtr", ".atr", NULL}},
    {0},
};

const CopOutput cop_tree_output = {
    .name = "tree",
    .title = "Tree",
    .help = "Write the tree, as SciPy's linkage matrix, as Newick or for Java TreeView.",
    .formats = formats,
    .is_in = has_tree,
    .absence = "it is not a hierarchical clustering",
};

const CopOutput cop_column_tree_output = {
    .name = "column-tree",
    .title = "Column tree",
    .help = "Write the tree of the columns.",
    .formats = formats,
    .is_for_columns = TRUE,
    .check = cop_output_check_axis,
    .is_in = has_tree,
    .absence = "it was not clustered on that axis",
};
