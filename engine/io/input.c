#include "io/input.h"

#include "data/block.h"
#include "io/annotations.h"
#include "io/format.h"
#include "io/share.h"

static const char *const yes_or_no[] = {"yes", "no", NULL};

const CopParam cop_input_params[] = {
    {
        .name = "file",
        .title = "Data file",
        .help = "The matrix, in any format that is read, gzipped or not.",
        .type = COP_PARAM_PATH,
        .placeholder = "FILE",
    },
    {
        .name = "format",
        .title = "Format",
        .help = "The file's format, instead of the one that its content shows.",
        .type = COP_PARAM_CHOICE,
        .unset_title = "Detect",
        .placeholder = "FORMAT",
        .choices = cop_format_names,
        .advanced = TRUE,
    },
    {
        .name = "dataset",
        .title = "Data set",
        .help = "The matrix to read from an HDF5 file, such as /expression or layers/counts.",
        .type = COP_PARAM_TEXT,
        .unset_title = "Detect",
        .placeholder = "PATH",
        .advanced = TRUE,
    },
    {
        .name = "sheet",
        .title = "Sheet",
        .help = "The sheet to read from a workbook, by its name or its number from 1.",
        .type = COP_PARAM_TEXT,
        .unset_title = "The first",
        .placeholder = "NAME",
        .advanced = TRUE,
    },
    {
        .name = "delimiter",
        .title = "Column separator",
        .help =
            "What parts a table's cells: tab, comma, semicolon, space, or the character itself.",
        .type = COP_PARAM_TEXT,
        .unset_title = "Detect",
        .placeholder = "MARK",
        .advanced = TRUE,
    },
    {
        .name = "decimal",
        .title = "Decimal mark",
        .help = "A table's decimal mark, point or comma; thousands may then be grouped.",
        .type = COP_PARAM_TEXT,
        .unset_title = "Detect",
        .placeholder = "MARK",
        .advanced = TRUE,
    },
    {
        .name = "header",
        .title = "First row is a header",
        .help = "Whether a table's first row holds headings.",
        .type = COP_PARAM_CHOICE,
        .unset_title = "Detect",
        .placeholder = "yes|no",
        .choices = yes_or_no,
        .advanced = TRUE,
    },
    {
        .name = "row-names",
        .title = "Column of row names",
        .help = "The column that names the rows, by its heading or its number from 1, or none.",
        .type = COP_PARAM_TEXT,
        .unset_title = "Detect",
        .placeholder = "COL|none",
        .advanced = TRUE,
    },
    {
        .name = "value-columns",
        .title = "Columns to read as values",
        .help = "Columns that are values, whatever their headings say, by heading or number.",
        .type = COP_PARAM_TEXT,
        .unset_title = "Detect",
        .placeholder = "COL,...",
        .advanced = TRUE,
    },
    {
        .name = "annotation-columns",
        .title = "Columns to keep as annotations",
        .help = "Columns that describe the rows and are not values, by heading or number.",
        .type = COP_PARAM_TEXT,
        .unset_title = "Detect",
        .placeholder = "COL,...",
        .advanced = TRUE,
    },
    {
        .name = "ignore",
        .title = "Columns to leave out",
        .help = "Columns that are not read, by heading or number.",
        .type = COP_PARAM_TEXT,
        .unset_title = "None",
        .placeholder = "COL,...",
        .advanced = TRUE,
    },
    {
        .name = "transpose",
        .title = "Swap rows and columns",
        .help = "Make the file's columns the rows, before anything else.",
        .type = COP_PARAM_FLAG,
        .fallback = "false",
    },
    {
        .name = "annotations",
        .title = "Row annotations",
        .help = "A table that describes the rows, joined to them by name.",
        .type = COP_PARAM_PATH,
        .unset_title = "None",
        .placeholder = "FILE",
    },
    {
        .name = "column-annotations",
        .title = "Column annotations",
        .help = "A table that describes the columns, joined to them by name.",
        .type = COP_PARAM_PATH,
        .unset_title = "None",
        .placeholder = "FILE",
    },
    {
        .name = "add-run",
        .title = "More runs",
        .help = "Another run or subject on the same grid, to be cleaned by itself and joined in "
                "time; may be repeated.",
        .type = COP_PARAM_PATH,
        .unset_title = "None",
        .placeholder = "FILE",
        .repeats = TRUE,
    },
    {
        .name = "mask",
        .title = "Mask",
        .help = "An image on the same grid; only the voxels where it is not 0 become rows.",
        .type = COP_PARAM_PATH,
        .unset_title = "None",
        .placeholder = "FILE",
    },
    {
        .name = "mask-threshold",
        .title = "Mask threshold",
        .help = "Take the mask as a probability map, and keep the voxels above this value.",
        .type = COP_PARAM_REAL,
        .unset_title = "Not 0",
        .placeholder = "P",
        .minimum = -1e9,
        .maximum = 1e9,
        .example = "0.5",
    },
    {
        .name = "resample-mask",
        .title = "Resample the mask",
        .help =
            "Bring a mask or a parcellation from another grid in the same space onto the image's.",
        .type = COP_PARAM_FLAG,
        .fallback = "false",
        .advanced = TRUE,
    },
    {
        .name = "auto-mask",
        .title = "Find the brain",
        .help = "Keep only the voxels that are in the brain, or in the mask if there is one, and "
                "carry a signal.",
        .type = COP_PARAM_FLAG,
        .fallback = "false",
    },
    {
        .name = "min-island",
        .title = "Drop islands smaller than",
        .help = "Drop the separate parts of the mask that have fewer than N voxels.",
        .type = COP_PARAM_INT,
        .unset_title = "Keep all",
        .placeholder = "N",
        .minimum = 1,
        .maximum = G_MAXINT32,
        .example = "50",
    },
    {
        .name = "drop-volumes",
        .title = "Drop first volumes",
        .help = "Leave out the first N volumes of each run.",
        .type = COP_PARAM_INT,
        .unset_title = "None",
        .placeholder = "N",
        .minimum = 0,
        .maximum = G_MAXINT32,
        .example = "4",
    },
    {
        .name = "smooth",
        .title = "Smooth (FWHM, mm)",
        .help = "Smooth each volume with a Gaussian of this full width at half maximum, in "
                "millimetres.",
        .type = COP_PARAM_REAL,
        .unset_title = "No",
        .placeholder = "MM",
        .minimum = 0,
        .maximum = 1000,
        .example = "6",
    },
    {
        .name = "detrend",
        .title = "Remove linear trends",
        .help = "Remove each voxel's mean and linear trend, run by run.",
        .type = COP_PARAM_FLAG,
        .fallback = "false",
    },
    {
        .name = "high-pass",
        .title = "High-pass filter (Hz)",
        .help = "Remove drifts slower than this frequency, in hertz.",
        .type = COP_PARAM_REAL,
        .unset_title = "No",
        .placeholder = "HZ",
        .minimum = 0,
        .maximum = 1000,
        .example = "0.01",
    },
    {
        .name = "filter",
        .title = "Kind of filter",
        .help = "The high-pass filter: Butterworth, unless this asks to regress out slow cosines.",
        .type = COP_PARAM_CHOICE,
        .unset_title = "Default",
        .placeholder = "butterworth|cosine",
        .choices = (const char *const[]){"butterworth", "cosine", NULL},
        .advanced = TRUE,
    },
    {
        .name = "repetition-time",
        .title = "Repetition time (s)",
        .help = "The seconds between volumes, instead of what the header says.",
        .type = COP_PARAM_REAL,
        .unset_title = "From the header",
        .placeholder = "SECONDS",
        .minimum = 0.001,
        .maximum = 1000,
        .example = "2",
    },
    {
        .name = "confounds",
        .title = "Confounds",
        .help = "A table with a row for each volume, whose columns are regressed out; once for "
                "each run.",
        .type = COP_PARAM_PATH,
        .unset_title = "None",
        .placeholder = "FILE",
        .repeats = TRUE,
    },
    {
        .name = "confound-columns",
        .title = "Confounds to use",
        .help = "The confounds to use, by heading or number; * stands for any text.",
        .type = COP_PARAM_TEXT,
        .unset_title = "All",
        .placeholder = "COL,...",
        .advanced = TRUE,
    },
    {
        .name = "standardize",
        .title = "Standardise time courses",
        .help = "Give each voxel a mean of 0 and a standard deviation of 1, run by run.",
        .type = COP_PARAM_FLAG,
        .fallback = "false",
    },
    {
        .name = "parcels",
        .title = "Average within parcels",
        .help = "Make the rows the mean signals of a saved parcellation: a label image or a result "
                "file.",
        .type = COP_PARAM_PATH,
        .unset_title = "None",
        .placeholder = "FILE",
        .advanced = TRUE,
    },
    {0},
};

/* They would do nothing, and the user would not know. */
static gboolean refuse_foreign_flags(const CopJob *job, const CopFormat *format,
                                     const CopSource *source, GError **error)
{
    for (const CopParam *param = cop_input_params; param->name; param++) {
        gboolean is_given = param->type == COP_PARAM_FLAG ? cop_job_get_flag(job, param->name)
                                                          : cop_job_is_set(job, param->name);
        if (is_given && !cop_format_takes(format, param->name))
            return cop_fail(error, COP_ERROR_USAGE, "--%s does not apply to %s, which is %s",
                            param->name, cop_source_get_name(source), format->title);
    }
    return TRUE;
}

CopMatrix *cop_input_read_source(CopSource *source, const CopJob *job, CopContext *context,
                                 JsonObject *summary, GError **error)
{
    const CopFormat *format = cop_format_find(source, cop_job_get(job, "format"), error);
    CopPreview *preview = cop_source_get_preview(source);
    if (format && preview) {
        preview->format = format;
        preview->title = format->title;
    }
    if (!format || !refuse_foreign_flags(job, format, source, error))
        return NULL;
    return format->read(source, job, context, summary, error);
}

static CopMatrix *read_matrix(const CopJob *job, CopSource *source, CopContext *context,
                              JsonObject *summary, GError **error)
{
    g_autoptr(CopMatrix) matrix = cop_input_read_source(source, job, context, summary, error);
    if (!matrix || !cop_job_get_flag(job, "transpose"))
        return g_steal_pointer(&matrix);
    double count = (double)cop_matrix_get_rows(matrix) * (double)cop_matrix_get_columns(matrix);
    if (!cop_source_check_memory(source, cop_matrix_get_bytes(matrix) + count * sizeof(double),
                                 error))
        return NULL;
    return cop_matrix_transpose(matrix, error);
}

static gboolean annotate(CopMatrix **matrix, CopAxis axis, const char *path, CopContext *context,
                         GError **error)
{
    if (!path)
        return TRUE;
    g_autoptr(CopMatrix) plain = *matrix;
    *matrix = cop_annotations_join(plain, axis, path, context, error);
    return *matrix != NULL;
}

/* Takes over `matrix`, which may be NULL. */
static CopMatrix *join_annotations(const CopJob *job, CopMatrix *matrix, CopContext *context,
                                   GError **error)
{
    cop_context_set_span(context, 1, 1);
    if (!matrix ||
        !annotate(&matrix, COP_AXIS_ROWS, cop_job_get(job, "annotations"), context, error) ||
        !annotate(&matrix, COP_AXIS_COLUMNS, cop_job_get(job, "column-annotations"), context,
                  error))
        return NULL;
    return matrix;
}

CopMatrix *cop_input_read(const CopJob *job, CopContext *context, JsonObject *summary,
                          GError **error)
{
    if (!cop_job_get(job, "file")) {
        g_set_error(error, COP_ERROR, COP_ERROR_USAGE, "no data file is given");
        return NULL;
    }
    g_autoptr(CopSource) source = cop_source_open(cop_job_get(job, "file"), context, error);
    if (!source)
        return NULL;
    return join_annotations(job, read_matrix(job, source, context, summary, error), context, error);
}

CopMatrix *cop_input_read_second(const CopJob *job, const char *path, CopContext *context,
                                 JsonObject *summary, GError **error)
{
    g_autoptr(CopSource) source = cop_source_open(path, context, error);
    const CopFormat *format =
        source ? cop_format_find(source, cop_job_get(job, "format"), error) : NULL;
    g_autoptr(CopJob) own = cop_job_copy(job);
    if (!format || !cop_job_set(own, "file", path, error))
        return NULL;
    for (const CopParam *param = cop_input_params; param->name; param++)
        if (!cop_format_takes(format, param->name))
            cop_job_set(own, param->name, NULL, NULL);
    return join_annotations(own, read_matrix(own, source, context, summary, error), context, error);
}

gint64 cop_input_measure_shared(const CopJob *job, CopContext *context)
{
    const char *path = cop_job_get(job, "file");
    if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return -1;
    g_autoptr(CopSource) source = cop_source_open(path, context, NULL);
    if (!source || !cop_source_is_plain_file(source))
        return -1;
    const CopFormat *format = cop_format_find(source, cop_job_get(job, "format"), NULL);
    return format && format->reads_shares ? cop_source_get_size(source) : -1;
}

CopMatrix *cop_input_read_share(const CopJob *job, int rank, int ranks, CopContext *context,
                                JsonObject *summary, CopMatrix **outline, GError **error)
{
    const CopAxis axis = cop_job_get_flag(job, "transpose") ? COP_AXIS_COLUMNS : COP_AXIS_ROWS;
    CopShare share = {.rank = rank, .ranks = ranks, .axis = axis};
    g_autoptr(CopSource) source = cop_source_open(cop_job_get(job, "file"), context, error);
    if (!source)
        return NULL;
    cop_source_set_share(source, &share);
    g_autoptr(CopMatrix) rows = read_matrix(job, source, context, summary, error);
    g_autoptr(CopNames) row_names = share.names[axis];
    g_autoptr(CopNames) column_names = share.names[!axis];
    if (!rows)
        return NULL;
    CopMatrix *plain = cop_matrix_new_outline(
        cop_matrix_get_element_type(rows), (gint64[]){share.lengths[axis], share.lengths[!axis]},
        (CopNames *[]){row_names, column_names}, cop_matrix_get_stats(rows), NULL);
    *outline = join_annotations(job, plain, context, error);
    return *outline ? g_steal_pointer(&rows) : NULL;
}
