#include "io/nifti/fields.h"

#include "io/nifti/header.h"

typedef enum {
    U8 = 2,
    I16 = COP_NIFTI_INT16,
    I32 = COP_NIFTI_INT32,
    I64 = 1024,
    F32 = COP_NIFTI_FLOAT32,
    F64 = 64
} Code;

typedef struct {
    gsize offset;
    Code code;
} Place;

static const Place places[][2] = {
    [COP_FIELD_HEADER_SIZE] = {{0, I32}, {0, I32}},
    [COP_FIELD_DIM] = {{40, I16}, {16, I64}},
    [COP_FIELD_INTENT] = {{68, I16}, {504, I32}},
    [COP_FIELD_DATATYPE] = {{70, I16}, {12, I16}},
    [COP_FIELD_BITPIX] = {{72, I16}, {14, I16}},
    [COP_FIELD_PIXDIM] = {{76, F32}, {104, F64}},
    [COP_FIELD_OFFSET] = {{108, F32}, {168, I64}},
    [COP_FIELD_SLOPE] = {{112, F32}, {176, F64}},
    [COP_FIELD_INTERCEPT] = {{116, F32}, {184, F64}},
    [COP_FIELD_UNITS] = {{123, U8}, {500, I32}},
    [COP_FIELD_DISPLAY_MAXIMUM] = {{124, F32}, {192, F64}},
    [COP_FIELD_QFORM_CODE] = {{252, I16}, {344, I32}},
    [COP_FIELD_SFORM_CODE] = {{254, I16}, {348, I32}},
    [COP_FIELD_QUATERNION] = {{256, F32}, {352, F64}},
    [COP_FIELD_SFORM] = {{280, F32}, {400, F64}},
};

typedef union {
    guint8 u8;
    gint16 i16;
    gint32 i32;
    gint64 i64;
    float f32;
    double f64;
} Stored;

double cop_nifti_get(const CopNiftiFields *fields, CopNiftiField field, int index)
{
    const Place place = places[field][fields->version - 1];
    const CopNiftiType *type = cop_nifti_find_type(place.code);
    Stored stored;
    double value = 0;
    memcpy(&stored, fields->bytes + place.offset + (gsize)index * type->size, type->size);
    if (fields->swapped)
        cop_nifti_swap(&stored, 1, type->size);
    type->widen(&stored, 1, &value);
    return value;
}

static Stored narrow(Code code, double value)
{
    switch (code) {
    case U8:
        return (Stored){.u8 = (guint8)value};
    case I16:
        return (Stored){.i16 = (gint16)value};
    case I32:
        return (Stored){.i32 = (gint32)value};
    case I64:
        return (Stored){.i64 = (gint64)value};
    case F32:
        return (Stored){.f32 = (float)value};
    default:
        return (Stored){.f64 = value};
    }
}

void cop_nifti_set(const CopNiftiFields *fields, CopNiftiField field, int index, double value)
{
    const Place place = places[field][fields->version - 1];
    const gsize size = cop_nifti_find_type(place.code)->size;
    const Stored stored = narrow(place.code, value);
    memcpy(fields->bytes + place.offset + index * size, &stored, size);
}
