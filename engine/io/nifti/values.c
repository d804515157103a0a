#include "io/nifti/header.h"

#define DEFINE_WIDEN(type)                                                                         \
    static void widen_##type(const void *stored, gint64 count, double *restrict values)            \
    {                                                                                              \
        for (gint64 i = 0; i < count; i++)                                                         \
            values[i] = (double)((const type *)stored)[i];                                         \
    }

DEFINE_WIDEN(gint8)
DEFINE_WIDEN(guint8)
DEFINE_WIDEN(gint16)
DEFINE_WIDEN(guint16)
DEFINE_WIDEN(gint32)
DEFINE_WIDEN(guint32)
DEFINE_WIDEN(gint64)
DEFINE_WIDEN(guint64)
DEFINE_WIDEN(float)
DEFINE_WIDEN(double)

static const CopNiftiType types[] = {
    {2, 1, widen_guint8},
    {COP_NIFTI_INT16, 2, widen_gint16},
    {COP_NIFTI_INT32, 4, widen_gint32},
    {COP_NIFTI_FLOAT32, 4, widen_float},
    {64, 8, widen_double},
    {256, 1, widen_gint8},
    {512, 2, widen_guint16},
    {768, 4, widen_guint32},
    {1024, 8, widen_gint64},
    {1280, 8, widen_guint64},
};

const CopNiftiType *cop_nifti_find_type(int code)
{
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++)
        if (types[i].code == code)
            return &types[i];
    return NULL;
}

void cop_nifti_swap(void *stored, gint64 count, int size)
{
    for (gint64 i = 0; size == 2 && i < count; i++)
        ((guint16 *)stored)[i] = GUINT16_SWAP_LE_BE(((guint16 *)stored)[i]);
    for (gint64 i = 0; size == 4 && i < count; i++)
        ((guint32 *)stored)[i] = GUINT32_SWAP_LE_BE(((guint32 *)stored)[i]);
    for (gint64 i = 0; size == 8 && i < count; i++)
        ((guint64 *)stored)[i] = GUINT64_SWAP_LE_BE(((guint64 *)stored)[i]);
}

static gboolean is_scaled(const CopNiftiHeader *header)
{
    return header->slope != 1 || header->intercept != 0;
}

void cop_nifti_decode(const CopNiftiHeader *header, const void *stored, gint64 count,
                      double *values)
{
    const double slope = header->slope, intercept = header->intercept;
    header->type->widen(stored, count, values);
    if (is_scaled(header))
        for (gint64 i = 0; i < count; i++)
            values[i] = values[i] * slope + intercept;
}

CopType cop_nifti_narrowest_type(const CopNiftiHeader *header)
{
    if (header->type->size > 2)
        return header->type->code == COP_NIFTI_FLOAT32 && !is_scaled(header) ? COP_TYPE_F32
                                                                             : COP_TYPE_F64;
    for (guint bits = 0; is_scaled(header) && bits <= G_MAXUINT16; bits++) {
        const guint16 stored = (guint16)bits;
        double value = 0;
        cop_nifti_decode(header, &stored, 1, &value);
        if ((float)value != value)
            return COP_TYPE_F64;
    }
    return COP_TYPE_F32;
}
