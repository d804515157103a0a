#include "ui/scene/figure.h"

#include "core/internal.h"
#include "ui/scene/cairo-writer.h"
#include "ui/scene/scene.h"
#include "ui/scene/svg-writer.h"
#include <cairo-pdf.h>
#include <errno.h>

typedef struct {
    const char *extension;
    double resolution; /* pixels to a point, for the heatmap's cells */
    cairo_status_t (*write)(const CopDisplayList *list, FILE *stream);
} Format;

static cairo_status_t write_bytes(void *stream, const unsigned char *data, unsigned int length)
{
    return fwrite(data, 1, length, stream) == length ? CAIRO_STATUS_SUCCESS
                                                     : CAIRO_STATUS_WRITE_ERROR;
}

static cairo_status_t paint(cairo_surface_t *surface, const CopDisplayList *list, double scale)
{
    cairo_t *cr = cairo_create(surface);
    cairo_scale(cr, scale, scale);
    cop_cairo_draw_base(cr, list);
    cop_cairo_draw_overlay(cr, list);
    cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    return status;
}

static cairo_status_t write_png(const CopDisplayList *list, FILE *stream)
{
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)ceil(list->width * list->resolution),
                                   (int)ceil(list->height * list->resolution));
    cairo_status_t status = paint(surface, list, list->resolution);
    if (status == CAIRO_STATUS_SUCCESS)
        status = cairo_surface_write_to_png_stream(surface, write_bytes, stream);
    cairo_surface_destroy(surface);
    return status;
}

static cairo_status_t write_pdf(const CopDisplayList *list, FILE *stream)
{
    const double scale = 72.0 / 96; /* the same size on paper as the SVG */
    cairo_surface_t *surface = cairo_pdf_surface_create_for_stream(
        write_bytes, stream, list->width * scale, list->height * scale);
    cairo_status_t status = paint(surface, list, scale);
    cairo_surface_finish(surface);
    if (status == CAIRO_STATUS_SUCCESS)
        status = cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return status;
}

static cairo_status_t write_svg(const CopDisplayList *list, FILE *stream)
{
    g_autoptr(GString) svg = g_string_new(NULL);
    cairo_status_t status = cop_svg_write(list, svg);
    return status == CAIRO_STATUS_SUCCESS ? write_bytes(stream, (guchar *)svg->str, svg->len)
                                          : status;
}

static const Format formats[] = {
    {".png", 2, write_png},
    {".svg", 4, write_svg},
    {".pdf", 4, write_pdf},
};

static const Format *find_format(const char *path, GError **error)
{
    const char *extension = strrchr(path, '.');
    for (gsize i = 0; extension && i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strcasecmp(extension, formats[i].extension) == 0)
            return &formats[i];
    g_set_error(error, COP_ERROR, COP_ERROR_USAGE,
                "cannot write a figure to %s: its name must end in .png, .svg or .pdf", path);
    return NULL;
}

gboolean cop_figure_check_path(const char *path, GError **error)
{
    return find_format(path, error) != NULL;
}

gboolean cop_figure_write(CopResult *result, const char *path, FILE *stream,
                          GCancellable *cancellable, GError **error)
{
    const Format *format = find_format(path, error);
    g_autoptr(CopScene) scene = format ? cop_scene_new(result, cancellable, error) : NULL;
    if (!scene)
        return FALSE;

    g_autoptr(CopDisplayList) list = cop_scene_draw(scene, &cop_light_theme, format->resolution);
    cairo_status_t status = format->write(list, stream);
    if (status != CAIRO_STATUS_SUCCESS)
        return cop_fail(error, COP_ERROR_FILE, "cannot write %s: %s", path,
                        status == CAIRO_STATUS_WRITE_ERROR ? g_strerror(errno)
                                                           : cairo_status_to_string(status));
    return !g_cancellable_set_error_if_cancelled(cancellable, error);
}
