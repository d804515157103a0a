#include "io/format.h"

#include "io/npy.h"
#include "io/text.h"

typedef struct {
    const char *bytes; /* followed by a NUL */
    gsize length;
} Head;

/* A format is known by its `magic` at `offset`, or by a `pattern` in its text, or by `matches`. */
typedef struct {
    const char *title;
    const char *magic;
    gsize offset;
    const char *pattern;
    gboolean (*matches)(Head head);
    const char *const *names; /* its values of `format` */
    CopReader *read;          /* NULL if it is only known, so as not to be misread as a table */
    const char *advice;
} Format;

static gboolean is_nifti(Head head)
{
    guint32 size;
    if (head.length < 348)
        return FALSE;
    memcpy(&size, head.bytes, sizeof size);
    size = MIN(size, GUINT32_SWAP_LE_BE(size));
    return size == 348 || size == 540;
}

static gboolean is_text(Head head)
{
    return cop_text_is_plausible(head.bytes, head.length);
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define UNPACK "unpack it first, or pack it with gzip"

const char *const cop_format_names[] = {"table", "tsv", "csv", "npy", NULL};

/* The first match wins. */
static const Format formats[] = {
    {"a NumPy array", COP_NPY_MAGIC, .names = NAMES("npy"), .read = cop_npy_read},
    {"an HDF5 file", .magic = "\x89HDF\r\n\x1A\n",
     .advice = "if it is a result, open it with `coppice plot` or in the window; otherwise save "
               "the matrix as TSV, CSV or .npy"},
    {"a zip archive, such as an .xlsx or .npz file", .magic = "PK\x03\x04"},
    {"an Excel 97 workbook", .magic = "\xD0\xCF\x11\xE0"},
    {"a MATLAB file", .pattern = "\\AMATLAB \\d\\.\\d MAT-file"},
    {"a Parquet file", .magic = "PAR1\x15"},
    {"a PDF document", .magic = "%PDF-"},
    {"a bzip2 archive", .magic = "1AY&SY", .offset = 4, .advice = UNPACK},
    {"an xz archive", .magic = "\3757zXZ", .advice = UNPACK},
    {"a Zstandard archive", .magic = "\x28\xB5\x2F\xFD", .advice = UNPACK},
    {"a tar archive", .magic = "ustar", .offset = 257, .advice = "unpack it first"},
    {"a NIfTI image", .matches = is_nifti},
    {"a Matrix Market file", .magic = "%%MatrixMarket"},
    {"a GCT file", .pattern = "\\A#1\\.[23][\\t, ]*\\R\\d+\\s"},
    {"a GEO series matrix", .pattern = "\\A!(Series|Sample)_|^!series_matrix_table_begin"},
    {"a GEO SOFT file", .pattern = "\\A\\^(DATABASE|DATASET|SERIES|SAMPLE|PLATFORM) ?="},
    {"an ARFF file", .pattern = "(?i)^[ \\t]*@(relation|attribute)[ \\t]"},
    {"a LIBSVM file", .pattern = "\\A(#.*\\R)*[-+]?[\\d.,]+( +(qid|\\d+):[-+\\d.eE]+)+ *(#.*)?$"},
    {"a Cluster 3.0 or CDT file", .pattern = "\\A.*\\tGWEIGHT\\t|^EWEIGHT\\t",
     .advice = "remove its EWEIGHT and AID rows and its GWEIGHT column"},
    {"a featureCounts table", .pattern = "^Geneid\\tChr\\tStart\\tEnd\\tStrand\\tLength\\t",
     .advice = "add --format table --annotation-columns Chr,Start,End,Strand,Length"},
    {"an HTML or XML document", .pattern = "(?i)\\A\\s*<(\\?xml|!doctype|html)"},
    {"a JSON document", .pattern = "\\A\\s*(\\{\\s*\"|\\[\\s*[\\[{])",
     .advice = "if it is a job file, use `coppice run`; otherwise save the matrix as TSV or CSV"},
    {"a Git LFS pointer", .magic = "version https://git-lfs",
     .advice = "fetch it with git lfs pull"},
    {"a table", .matches = is_text, .names = NAMES("table", "tsv", "csv"), .read = cop_table_read},
};

static gboolean has_pattern(const char *pattern, Head head)
{
    const char *text = head.bytes + (g_str_has_prefix(head.bytes, "\xEF\xBB\xBF") ? 3 : 0);
    return g_regex_match_simple(pattern, text,
                                G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_NEWLINE_ANYCRLF, 0);
}

static gboolean matches(const Format *format, Head head)
{
    if (format->magic)
        return head.length >= format->offset + strlen(format->magic) &&
               memcmp(head.bytes + format->offset, format->magic, strlen(format->magic)) == 0;
    return format->pattern ? has_pattern(format->pattern, head) : format->matches(head);
}

CopReader *cop_format_find_reader(const CopSource *source, const char *name, GError **error)
{
    Head head;
    head.bytes = cop_source_get_head(source, &head.length);
    for (const Format *format = formats; format < formats + G_N_ELEMENTS(formats); format++) {
        if (name ? !format->names || !g_strv_contains(format->names, name) : !matches(format, head))
            continue;
        if (!format->read)
            cop_source_set_error(
                source, error, "this is %s, which cannot be read as data; %s", format->title,
                format->advice ? format->advice : "save the matrix as TSV, CSV or .npy");
        return format->read;
    }
    cop_source_set_error(source, error,
                         "this is a binary file of an unknown kind; TSV, CSV and .npy files can be "
                         "read, gzipped or not");
    return NULL;
}
