#include "core/internal.h"

GQuark cop_error_quark(void)
{
    return g_quark_from_static_string("coppice-error");
}

const char *cop_version(void)
{
    return COP_VERSION;
}

void cop_error_add_advice(GError **error, const char *advice)
{
    if (error == NULL || *error == NULL || advice == NULL)
        return;
    g_autofree char *message = (*error)->message;
    (*error)->message = g_strconcat(message, "; ", advice, NULL);
}
