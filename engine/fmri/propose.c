#include "core/fmri.h"
#include "fmri/raw.h"
#include "fmri/signals.h"
#include "io/nifti/image.h"
#include <math.h>

#define FWHM_IN_VOXELS 1.5
#define SLOWEST_KEPT_HERTZ 0.01
#define LONGEST_LIKELY_SECONDS 10
#define MOST_NEGATIVE_SHARE 0.05

static void set_number(CopJob *job, const char *name, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    cop_job_set(job, name, g_ascii_formatd(text, sizeof text, "%.2g", value), NULL);
}

/* A scanner's values are magnitudes; any cleaning leaves them about 0. */
static gboolean looks_raw(CopImage *image)
{
    if (image->header.volumes < COP_FEWEST_BOLD_SCANS)
        return FALSE;
    g_autofree double *values = cop_image_read_volume(image, NULL);
    gint64 positive = 0, negative = 0;
    for (gint64 i = 0; values && i < cop_space_count(&image->header.space); i++) {
        positive += values[i] > 0;
        negative += values[i] < 0;
    }
    return (double)negative < MOST_NEGATIVE_SHARE * (double)positive;
}

char *cop_fmri_propose(CopJob *job)
{
    const char *path = cop_job_get(job, "file");
    if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    g_autoptr(CopContext) context = cop_context_new(NULL, NULL, NULL);
    g_autoptr(CopImage) image = cop_image_open(path, NULL, context, NULL);
    if (!image)
        return NULL;
    if (!cop_job_is_set(job, "mask"))
        cop_job_set(job, "auto-mask", "true", NULL);
    if (!looks_raw(image))
        return g_strdup("This is an image, so its background is masked out.");

    const CopNiftiHeader *header = &image->header;
    double finest = INFINITY;
    for (int axis = 0; axis < 3; axis++)
        finest = fmin(finest, cop_space_voxel_size(&header->space, axis));
    set_number(job, "smooth", FWHM_IN_VOXELS * finest);
    cop_job_set(job, "detrend", "true", NULL);
    cop_job_set(job, "standardize", "true", NULL);
    const gboolean can_filter = header->seconds_apart > 0 &&
                                header->seconds_apart <= LONGEST_LIKELY_SECONDS &&
                                header->volumes > COP_FILTER_PADDING;
    if (can_filter)
        set_number(job, "high-pass", SLOWEST_KEPT_HERTZ);
    return g_strdup_printf("This looks like raw BOLD, which would cluster by brightness, so it is "
                           "masked, smoothed, detrended%s and standardised.",
                           can_filter ? ", high-pass filtered" : "");
}
