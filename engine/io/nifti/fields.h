/* Where each version of the header keeps its fields. */
#pragma once

#include <glib.h>

typedef enum {
    COP_FIELD_HEADER_SIZE,
    COP_FIELD_DIM,
    COP_FIELD_INTENT,
    COP_FIELD_DATATYPE,
    COP_FIELD_BITPIX,
    COP_FIELD_PIXDIM,
    COP_FIELD_OFFSET,
    COP_FIELD_SLOPE,
    COP_FIELD_INTERCEPT,
    COP_FIELD_UNITS,
    COP_FIELD_DISPLAY_MAXIMUM,
    COP_FIELD_QFORM_CODE,
    COP_FIELD_SFORM_CODE,
    COP_FIELD_QUATERNION, /* b, c and d, and then the offset */
    COP_FIELD_SFORM,
} CopNiftiField;

typedef struct {
    guchar *bytes;
    int version;
    gboolean swapped;
} CopNiftiFields;

#define COP_NIFTI_HEADER_SIZE(version) ((version) == 1 ? 348 : 540)
#define COP_NIFTI_MAGIC_OFFSET(version) ((version) == 1 ? 344 : 4)

/* `index` counts through a field that is an array. */
double cop_nifti_get(const CopNiftiFields *fields, CopNiftiField field, int index);

/* Writes in this machine's byte order. */
void cop_nifti_set(const CopNiftiFields *fields, CopNiftiField field, int index, double value);
