/* Writing what Cluster 3.0 gives Java TreeView: the matrix in the order of its trees (.cdt), and
 * the trees of the rows (.gtr) and of the columns (.atr). */
#include "io/number.h"
#include "io/outputs/outputs.h"
#include "io/table/write.h"

typedef struct {
    const char *prefix;    /* of a leaf's identifier */
    const char *extension; /* of the tree's file */
    gint64 length;
    gint64 *order; /* NULL if the axis has no tree */
    const CopTextColumn *names;
    GPtrArray *annotations; /* of CopTextColumn */
} Axis;

static void clear_axis(Axis *axis)
{
    g_free(axis->order);
    g_clear_pointer(&axis->annotations, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Axis, clear_axis)

static void write_node(FILE *stream, const Axis *axis, gint64 node)
{
    if (node < axis->length)
        fprintf(stream, "%s%" G_GINT64_FORMAT "X", axis->prefix, node);
    else
        fprintf(stream, "NODE%" G_GINT64_FORMAT "X", node - axis->length + 1);
}

static void write_tree(FILE *stream, const Axis *axis, const CopTree *tree)
{
    char similarity[G_ASCII_DTOSTR_BUF_SIZE];
    for (gint64 i = 0; i < tree->leaves - 1; i++) {
        const CopMerge *merge = &tree->merges[i];
        const gint64 nodes[] = {tree->leaves + i, (gint64)merge->left, (gint64)merge->right};
        for (gsize n = 0; n < G_N_ELEMENTS(nodes); n++) {
            write_node(stream, axis, nodes[n]);
            fputc('\t', stream);
        }
        fprintf(stream, "%s\n", cop_number_format(1 - merge->height, similarity));
    }
}

/* Fills `axis`, and writes its tree if it has one. */
static gboolean start_axis(Axis *axis, const CopResult *result, CopAxis which,
                           const CopDestination *to, GError **error)
{
    /* These headings have a meaning of their own in the format. */
    static const char *const reserved[] = {"GID", "AID", "GWEIGHT", "EWEIGHT", NULL};
    const CopMatrix *matrix = cop_result_get_matrix(result);
    const CopNames *names = cop_matrix_get_names(matrix, which);
    axis->length = cop_matrix_get_length(matrix, which);
    axis->names = cop_names_get_names(names);
    axis->annotations = g_ptr_array_new();
    for (guint i = 0; i < cop_names_count_annotations(names); i++)
        if (!g_strv_contains(reserved, cop_names_get_annotation(names, i)->heading))
            g_ptr_array_add(axis->annotations, (gpointer)cop_names_get_annotation(names, i));

    CopTree tree;
    if (!cop_result_get_tree(result, which, &tree))
        return TRUE;
    axis->order = cop_tree_leaf_order(&tree, error);
    FILE *stream =
        axis->order ? cop_staged_file_add_companion(to->file, axis->extension, error) : NULL;
    if (stream)
        write_tree(stream, axis, &tree);
    return stream != NULL;
}

/* Makes the first annotation the NAME column: the one so headed, or else the names again. */
static void put_description_first(Axis *rows)
{
    const CopTextColumn *description = rows->names;
    for (guint i = 0; i < rows->annotations->len; i++) {
        if (g_str_equal(((CopTextColumn *)rows->annotations->pdata[i])->heading, "NAME")) {
            description = g_ptr_array_remove_index(rows->annotations, i);
            break;
        }
    }
    g_ptr_array_insert(rows->annotations, 0, (gpointer)description);
}

static gint64 index_at(const Axis *axis, gint64 place)
{
    return axis->order ? axis->order[place] : place;
}

static void end_with_texts(FILE *stream, const Axis *columns, const CopTextColumn *texts)
{
    for (gint64 place = 0; place < columns->length; place++) {
        fputc('\t', stream);
        cop_table_write_plain_name(stream, texts, index_at(columns, place));
    }
    fputc('\n', stream);
}

/* A row about the columns has its heading first, and is blank up to GWEIGHT. */
static void start_column_row(FILE *stream, const Axis *rows, const char *heading)
{
    cop_table_write_plain(stream, heading);
    for (guint i = 0; i < (rows->order ? 1 : 0) + rows->annotations->len + 1; i++)
        fputc('\t', stream);
}

static void write_head(FILE *stream, const Axis *rows, const Axis *columns)
{
    fputs(rows->order ? "GID\t" : "", stream);
    const gboolean has_heading = rows->names && *rows->names->heading &&
                                 g_ascii_strcasecmp(rows->names->heading, "NAME") != 0;
    cop_table_write_plain(stream, has_heading ? rows->names->heading : "UNIQID");
    fputs("\tNAME", stream);
    for (guint i = 1; i < rows->annotations->len; i++) {
        fputc('\t', stream);
        cop_table_write_plain(stream, ((CopTextColumn *)rows->annotations->pdata[i])->heading);
    }
    fputs("\tGWEIGHT", stream);
    end_with_texts(stream, columns, columns->names);

    if (columns->order) {
        start_column_row(stream, rows, "AID");
        for (gint64 place = 0; place < columns->length; place++) {
            fputc('\t', stream);
            write_node(stream, columns, columns->order[place]);
        }
        fputc('\n', stream);
    }
    for (guint i = 0; i < columns->annotations->len; i++) {
        const CopTextColumn *annotation = columns->annotations->pdata[i];
        start_column_row(stream, rows, annotation->heading);
        end_with_texts(stream, columns, annotation);
    }
    start_column_row(stream, rows, "EWEIGHT");
    for (gint64 place = 0; place < columns->length; place++)
        fputs("\t1", stream);
    fputc('\n', stream);
}

static void start_data_row(FILE *stream, const Axis *rows, gint64 row)
{
    if (rows->order) {
        write_node(stream, rows, row);
        fputc('\t', stream);
    }
    cop_table_write_plain_name(stream, rows->names, row);
    for (guint i = 0; i < rows->annotations->len; i++) {
        fputc('\t', stream);
        cop_table_write_plain_name(stream, rows->annotations->pdata[i], row);
    }
    fputs("\t1\t", stream);
}

gboolean cop_cdt_write(const CopOutput *output, const CopResult *result, const CopDestination *to,
                       GError **error)
{
    g_auto(Axis) rows = {.prefix = "GENE", .extension = ".gtr"};
    g_auto(Axis) columns = {.prefix = "ARRY", .extension = ".atr"};
    if (!start_axis(&rows, result, COP_AXIS_ROWS, to, error) ||
        !start_axis(&columns, result, COP_AXIS_COLUMNS, to, error))
        return FALSE;
    put_description_first(&rows);

    write_head(to->stream, &rows, &columns);
    for (gint64 place = 0; place < rows.length && !ferror(to->stream); place++) {
        if (g_cancellable_set_error_if_cancelled(to->cancellable, error))
            return FALSE;
        const gint64 row = index_at(&rows, place);
        start_data_row(to->stream, &rows, row);
        cop_table_write_values(to->stream, cop_result_get_matrix(result), row, columns.order, '\t',
                               "");
        fputc('\n', to->stream);
    }
    return TRUE;
}
