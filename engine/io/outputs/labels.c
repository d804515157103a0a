#include "io/npy.h"
#include "io/outputs/outputs.h"
#include "io/table/write.h"

static gboolean has_labels(const CopOutput *output, const CopResult *result)
{
    return cop_result_get_labels(result, cop_output_get_axis(output, result)) != NULL;
}

static gboolean write_npy(const CopOutput *output, const CopResult *result,
                          const CopDestination *to, GError **error)
{
    const CopAxis axis = cop_output_get_axis(output, result);
    cop_npy_write(to->stream, COP_TYPE_I64,
                  cop_matrix_get_length(cop_result_get_matrix(result), axis), 0,
                  cop_result_get_labels(result, axis));
    return TRUE;
}

static gboolean write_table(const CopOutput *output, const CopResult *result, FILE *stream,
                            char delimiter)
{
    const CopAxis axis = cop_output_get_axis(output, result);
    const CopMatrix *matrix = cop_result_get_matrix(result);
    cop_table_write_labels(
        stream, delimiter, cop_names_get_names(cop_matrix_get_names(matrix, axis)),
        cop_result_get_labels(result, axis), cop_matrix_get_length(matrix, axis));
    return TRUE;
}

static gboolean write_tsv(const CopOutput *output, const CopResult *result,
                          const CopDestination *to, GError **error)
{
    return write_table(output, result, to->stream, '\t');
}

static gboolean write_csv(const CopOutput *output, const CopResult *result,
                          const CopDestination *to, GError **error)
{
    return write_table(output, result, to->stream, ',');
}

static const CopOutputFormat row_formats[] = {
    {".nii.gz", .write = cop_write_label_image, .suits = cop_suits_label_image},
    {".nii", .write = cop_write_label_image, .suits = cop_suits_label_image},
    {".npy", .write = write_npy},
    {".tsv", .write = write_tsv},
    {".csv", .write = write_csv},
    {0},
};

static const CopOutputFormat column_formats[] = {
    {".npy", .write = write_npy},
    {".tsv", .write = write_tsv},
    {".csv", .write = write_csv},
    {0},
};

const CopOutput cop_labels_output = {
    .name = "labels",
    .title = "Clusters",
    .help = "Write the cluster of each row, counted from 1.",
    .formats = row_formats,
    .check = cop_output_check_cut,
    .is_in = has_labels,
    .absence = "it was not cut into clusters",
};

const CopOutput cop_column_labels_output = {
    .name = "column-labels",
    .title = "Column clusters",
    .help = "Write the cluster of each column, counted from 1.",
    .formats = column_formats,
    .is_for_columns = TRUE,
    .check = cop_output_check_cut,
    .is_in = has_labels,
    .absence = "its columns were not cut into clusters",
};
