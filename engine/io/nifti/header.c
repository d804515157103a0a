/* Reading a header. Where the standard leaves a choice, this does as nibabel does. */
#include "io/nifti/header.h"

#include "io/nifti/fields.h"
#include <math.h>

enum {
    SPACE_UNIT_BITS = 0x07,
    TIME_UNIT_BITS = 0x38,
    FIRST_CIFTI_INTENT = 3000,
    LAST_CIFTI_INTENT = 3099,
    LAST_FORM_CODE = 5,
};

static gboolean find_version(CopNiftiFields *fields, gsize length)
{
    for (fields->version = 1; fields->version <= 2; fields->version++)
        for (fields->swapped = FALSE; fields->swapped <= TRUE; fields->swapped++)
            if (length >= sizeof(gint32) && cop_nifti_get(fields, COP_FIELD_HEADER_SIZE, 0) ==
                                                COP_NIFTI_HEADER_SIZE(fields->version))
                return TRUE;
    return FALSE;
}

gboolean cop_nifti_is_header(const char *bytes, gsize length)
{
    return find_version(&(CopNiftiFields){.bytes = (guchar *)bytes}, length);
}

static gboolean parse_shape(const CopSource *source, const CopNiftiFields *fields,
                            CopNiftiHeader *header, GError **error)
{
    const double rank = cop_nifti_get(fields, COP_FIELD_DIM, 0);
    if (rank < 1 || rank > 7)
        return cop_source_fail(source, error, "the header is damaged: it claims %.0f dimensions",
                               rank);
    double lengths[7], voxels = 1, volumes = 1;
    for (int axis = 0; axis < 7; axis++) {
        lengths[axis] = axis < rank ? cop_nifti_get(fields, COP_FIELD_DIM, axis + 1) : 1;
        if (lengths[axis] < 1)
            return cop_source_fail(source, error,
                                   "the image holds nothing: dimension %d has a length of %.0f",
                                   axis + 1, lengths[axis]);
        *(axis < 3 ? &voxels : &volumes) *= lengths[axis];
    }
    if (voxels > COP_SPACE_MOST_VOXELS || volumes > G_MAXINT32 || voxels * volumes > 0x1p56)
        return cop_source_fail(source, error,
                               "the header claims %.0f x %.0f x %.0f voxels and %.0f volumes, "
                               "which is past the limit of %d of either",
                               lengths[0], lengths[1], lengths[2], volumes, G_MAXINT32);
    for (int axis = 0; axis < 3; axis++)
        header->space.shape[axis] = (gint64)lengths[axis];
    header->volumes = (gint64)volumes;
    return TRUE;
}

static gboolean parse_type(const CopSource *source, const CopNiftiFields *fields,
                           CopNiftiHeader *header, GError **error)
{
    const int code = (int)cop_nifti_get(fields, COP_FIELD_DATATYPE, 0);
    const double intent = cop_nifti_get(fields, COP_FIELD_INTENT, 0);
    if (intent >= FIRST_CIFTI_INTENT && intent <= LAST_CIFTI_INTENT)
        return cop_source_fail(source, error,
                               "this is a CIFTI file, which has no grid of voxels; save its "
                               "matrix as text or .npy");
    header->type = cop_nifti_find_type(code);
    const char *kind = code == 32 || code == 1792 || code == 2048 ? "complex numbers"
                       : code == 128 || code == 2304              ? "colours"
                                                                  : "of an unusual type";
    return header->type ||
           cop_source_fail(source, error,
                           "the voxels are %s (datatype %d); integers, float32 and float64 can "
                           "be read",
                           kind, code);
}

static gboolean parse_scale(const CopSource *source, const CopNiftiFields *fields,
                            CopNiftiHeader *header, GError **error)
{
    const double slope = cop_nifti_get(fields, COP_FIELD_SLOPE, 0);
    const gboolean is_scaled = isfinite(slope) && slope != 0;
    header->slope = is_scaled ? slope : 1;
    header->intercept = is_scaled ? cop_nifti_get(fields, COP_FIELD_INTERCEPT, 0) : 0;
    return isfinite(header->intercept) ||
           cop_source_fail(source, error,
                           "the header is damaged: it has a slope, but its intercept is no number");
}

static gboolean parse_offset(const CopSource *source, const CopNiftiFields *fields,
                             CopNiftiHeader *header, GError **error)
{
    const double least = header->is_pair ? 0 : COP_NIFTI_HEADER_SIZE(header->version) + 4;
    const double stated = cop_nifti_get(fields, COP_FIELD_OFFSET, 0);
    const double offset = stated == 0 ? least : stated;
    if (!(offset >= least && offset < 0x1p56))
        return cop_source_fail(source, error,
                               "the header is damaged: it puts the values at byte %.0f", stated);
    header->offset = (gint64)offset;
    return TRUE;
}

static void place_by_quaternion(CopSpace *space)
{
    const double *q = space->qform;
    const double norm = q[0] * q[0] + q[1] * q[1] + q[2] * q[2];
    /* A half turn's first component is lost in the rounding of the others. */
    const gboolean is_half_turn = 1 - norm < 3 * FLT_EPSILON;
    const double scale = is_half_turn ? 1 / sqrt(norm) : 1;
    const double a = is_half_turn ? 0 : sqrt(1 - norm), b = q[0] * scale, c = q[1] * scale,
                 d = q[2] * scale;
    const double rotation[3][3] = {
        {a * a + b * b - c * c - d * d, 2 * (b * c - a * d), 2 * (b * d + a * c)},
        {2 * (b * c + a * d), a * a + c * c - b * b - d * d, 2 * (c * d - a * b)},
        {2 * (b * d - a * c), 2 * (c * d + a * b), a * a + d * d - b * b - c * c},
    };
    for (int row = 0; row < 3; row++) {
        for (int axis = 0; axis < 3; axis++)
            space->affine[row][axis] =
                rotation[row][axis] * space->spacing[axis] * (axis == 2 ? q[6] : 1);
        space->affine[row][3] = q[3 + row];
    }
}

static void place_as_analyze(CopSpace *space)
{
    for (int axis = 0; axis < 3; axis++) {
        space->affine[axis][axis] = axis == 0 ? -space->spacing[axis] : space->spacing[axis];
        space->affine[axis][3] = -space->affine[axis][axis] * (double)(space->shape[axis] - 1) / 2;
    }
}

static gint64 get_form_code(const CopNiftiFields *fields, CopNiftiField field)
{
    const double code = cop_nifti_get(fields, field, 0);
    return code >= 0 && code <= LAST_FORM_CODE ? (gint64)code : 0;
}

static void parse_forms_and_units(const CopNiftiFields *fields, CopNiftiHeader *header)
{
    static const double seconds_in_unit[8] = {0, 1, 1e-3, 1e-6};
    CopSpace *space = &header->space;
    space->qform_code = get_form_code(fields, COP_FIELD_QFORM_CODE);
    space->sform_code = get_form_code(fields, COP_FIELD_SFORM_CODE);
    for (int i = 0; i < 6; i++)
        space->qform[i] = cop_nifti_get(fields, COP_FIELD_QUATERNION, i);

    const int units = (int)cop_nifti_get(fields, COP_FIELD_UNITS, 0);
    const double seconds =
        cop_nifti_get(fields, COP_FIELD_PIXDIM, 4) * seconds_in_unit[(units & TIME_UNIT_BITS) >> 3];
    space->unit_code = units & SPACE_UNIT_BITS;
    header->seconds_apart = isfinite(seconds) && seconds > 0 ? seconds : 0;
}

static gboolean parse_geometry(const CopSource *source, const CopNiftiFields *fields,
                               CopSpace *space, GError **error)
{
    space->qform[6] = cop_nifti_get(fields, COP_FIELD_PIXDIM, 0) < 0 ? -1 : 1;
    for (int axis = 0; axis < 3; axis++) {
        const double spacing = fabs(cop_nifti_get(fields, COP_FIELD_PIXDIM, axis + 1));
        space->spacing[axis] = isnormal(spacing) ? spacing : 1;
    }
    if (space->sform_code > 0)
        for (int i = 0; i < 12; i++)
            space->affine[i / 4][i % 4] = cop_nifti_get(fields, COP_FIELD_SFORM, i);
    else if (space->qform_code > 0)
        place_by_quaternion(space);
    else
        place_as_analyze(space);
    return cop_space_is_valid(space) ||
           cop_source_fail(source, error,
                           "the header is damaged: its %s does not give each voxel a place",
                           space->sform_code > 0 ? "sform" : "qform");
}

gboolean cop_nifti_parse_header(const CopSource *source, CopNiftiHeader *header, GError **error)
{
    gsize length = 0;
    CopNiftiFields fields = {.bytes = (guchar *)cop_source_get_head(source, &length)};
    if (!find_version(&fields, length))
        return cop_source_fail(source, error, "this is not a NIfTI image");
    if (length < COP_NIFTI_HEADER_SIZE(fields.version))
        return cop_source_fail(source, error, "the file is cut short within its NIfTI header");

    const guchar *magic = fields.bytes + COP_NIFTI_MAGIC_OFFSET(fields.version);
    *header = (CopNiftiHeader){.version = fields.version,
                               .swapped = fields.swapped,
                               .is_pair = magic[0] != 'n' || magic[1] != '+'};
    /* Analyze 7.5, which has no magic, keeps other things in these fields. */
    if (magic[0] == 'n' && magic[2] == '0' + fields.version)
        parse_forms_and_units(&fields, header);
    return parse_type(source, &fields, header, error) &&
           parse_shape(source, &fields, header, error) &&
           parse_scale(source, &fields, header, error) &&
           parse_offset(source, &fields, header, error) &&
           parse_geometry(source, &fields, &header->space, error);
}
