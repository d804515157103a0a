#include "core/fmri.h"
#include "io/nifti/write.h"
#include "io/outputs/outputs.h"

gboolean cop_suits_label_image(const CopResult *result)
{
    return cop_result_get_volume(result) && cop_result_get_labels(result, COP_AXIS_ROWS);
}

gboolean cop_write_label_image(const CopOutput *output, const CopResult *result,
                               const CopDestination *to, GError **error)
{
    g_autofree char *name = g_filename_display_name(to->path);
    if (!cop_suits_label_image(result))
        return cop_fail(error, COP_ERROR_USAGE,
                        "%s: labels can be an image only if the voxels of a NIfTI file were "
                        "clustered; use .tsv or .npy",
                        name);
    const gboolean gzipped = g_ascii_tolower(name[strlen(name) - 1]) == 'z';
    g_autoptr(GBytes) image =
        cop_nifti_format_labels(cop_result_get_volume(result),
                                cop_result_get_labels(result, COP_AXIS_ROWS), gzipped, error);
    if (image)
        fwrite(g_bytes_get_data(image, NULL), 1, g_bytes_get_size(image), to->stream);
    return image != NULL;
}
