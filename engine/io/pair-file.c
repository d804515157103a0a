#include "io/pair-file.h"

#include "core/result.h"
#include "data/matrix.h"
#include "io/npy.h"
#include "io/sink.h"
#include "io/table/write.h"
#include <errno.h>
#include <math.h>

#define WIDENED_AT_ONCE 65536

typedef enum {
    FORMAT_TSV,
    FORMAT_NPY,
    FORMAT_HDF5,
} Format;

struct CopPairFile {
    CopDestination to;
    Format format;
    const CopTextColumn *names;
    gint64 count;
    CopSink *sink;
    gint64 *wide;
};

static Format format_of(const CopDestination *to)
{
    g_autofree char *path = g_ascii_strdown(to->path, -1);
    return g_str_has_suffix(path, ".npy")  ? FORMAT_NPY
           : g_str_has_suffix(path, ".h5") ? FORMAT_HDF5
                                           : FORMAT_TSV;
}

static const CopTextColumn *names_of(const CopResult *result)
{
    return cop_names_get_names(cop_matrix_get_names(cop_result_get_matrix(result), COP_AXIS_ROWS));
}

static double text_bytes_of_a_row(const CopResult *result)
{
    const CopTextColumn *names = names_of(result);
    gint64 rows = cop_matrix_get_rows(cop_result_get_matrix(result));
    double bytes = 0;
    for (gint64 row = 0; names != NULL && row < rows; row++)
        bytes += (double)strlen(names->values[row]) + 1;
    return bytes / (double)rows + ceil(log10((double)rows)) + 1;
}

gboolean cop_pair_file_check_space(const CopDestination *to, const CopResult *result, double pairs,
                                   GError **error)
{
    Format format = format_of(to);
    double each = format == FORMAT_TSV   ? text_bytes_of_a_row(result)
                  : format == FORMAT_NPY ? sizeof(gint32)
                                         : sizeof(gint64);
    if (to->file == NULL || cop_sink_check_space(to->file, 2 * each * pairs, error))
        return TRUE;
    g_autofree char *advice = g_strdup_printf(
        "about %.0f pairs are predicted; use a smaller distance, or only count them", pairs);
    cop_error_add_advice(error, advice);
    return FALSE;
}

gboolean cop_pair_file_needs_count(const CopDestination *to)
{
    return format_of(to) == FORMAT_HDF5;
}

static gboolean open_hdf5(CopPairFile *file, const CopResult *result, gint64 count, GError **error)
{
    g_autofree char *job = cop_result_job_to_json(result);
    CopSinkArray array = {"pairs",
                          COP_TYPE_I64,
                          2 * count,
                          file->names,
                          cop_matrix_get_rows(cop_result_get_matrix(result)),
                          job,
                          .columns = 2};
    file->wide = g_new(gint64, 2 * (gsize)WIDENED_AT_ONCE);
    return (file->sink = cop_sink_open(file->to.file, &array, error)) != NULL;
}

CopPairFile *cop_pair_file_open(const CopDestination *to, const CopResult *result, gint64 count,
                                GError **error)
{
    g_autoptr(CopPairFile) file = g_new(CopPairFile, 1);
    *file = (CopPairFile){*to, format_of(to), .names = names_of(result)};
    if (file->format == FORMAT_NPY)
        cop_npy_write_header_as(to->stream, "i4", 0, 2);
    else if (file->format == FORMAT_TSV)
        fputs(file->names != NULL ? "i\tj\tname_i\tname_j\n" : "i\tj\n", to->stream);
    else if (!open_hdf5(file, result, count, error))
        return NULL;
    return g_steal_pointer(&file);
}

static gboolean add_to_hdf5(CopPairFile *file, const CopRowPair *pairs, gint64 count,
                            GError **error)
{
    for (gint64 first = 0; first < count; first += WIDENED_AT_ONCE) {
        gint64 size = MIN(WIDENED_AT_ONCE, count - first);
        if (!cop_sink_wait(file->sink, error))
            return FALSE;
        for (gint64 i = 0; i < size; i++) {
            file->wide[2 * i] = pairs[first + i].first;
            file->wide[2 * i + 1] = pairs[first + i].second;
        }
        if (!cop_sink_append(file->sink, file->wide, 2 * size, file->to.cancellable, error))
            return FALSE;
    }
    return TRUE;
}

static void add_line(const CopPairFile *file, CopRowPair pair)
{
    FILE *stream = file->to.stream;
    fprintf(stream, "%d\t%d", pair.first, pair.second);
    for (int side = 0; file->names != NULL && side < 2; side++) {
        fputc('\t', stream);
        cop_table_write_name(stream, file->names, side == 0 ? pair.first : pair.second, '\t');
    }
    fputc('\n', stream);
}

static gboolean fail(const CopPairFile *file, GError **error)
{
    const char *cause = g_strerror(errno);
    g_autofree char *name = g_filename_display_name(file->to.path);
    return cop_fail(error, COP_ERROR_FILE, "cannot write %s: %s", name, cause);
}

gboolean cop_pair_file_add(CopPairFile *file, const CopRowPair *pairs, gint64 count, GError **error)
{
    file->count += count;
    if (file->format == FORMAT_HDF5)
        return add_to_hdf5(file, pairs, count, error);
    if (file->format == FORMAT_NPY)
        fwrite(pairs, sizeof *pairs, (gsize)count, file->to.stream);
    for (gint64 i = 0; file->format == FORMAT_TSV && i < count && !ferror(file->to.stream); i++)
        add_line(file, pairs[i]);
    return !ferror(file->to.stream) || fail(file, error);
}

/* The header of a .npy file is padded to the same length whatever the count. */
gboolean cop_pair_file_finish(CopPairFile *file, GError **error)
{
    if (file->format == FORMAT_HDF5)
        return cop_sink_wait(file->sink, error);
    if (file->format == FORMAT_TSV)
        return TRUE;
    if (fseeko(file->to.stream, 0, SEEK_SET) != 0)
        return fail(file, error);
    cop_npy_write_header_as(file->to.stream, "i4", file->count, 2);
    return TRUE;
}

void cop_pair_file_free(CopPairFile *file)
{
    g_clear_pointer(&file->sink, cop_sink_free);
    g_free(file->wide);
    g_free(file);
}
