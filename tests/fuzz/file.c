/* One file of any format. The input's length picks the flags, so that samples serve as seeds. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const settings[][5] = {
        {"header", "no", "decimal", "comma"},
        {"header", "yes", "delimiter", "space"},
        {"row-names", "2", "value-columns", "1"},
        {"row-names", "none", "ignore", "2"},
        {"transpose", "true"},
        {"format", "cdt"},
        {"auto-mask", "true"},
    };
    const char *path = write_part("input", (Part){(const char *)data, size});
    const gsize choice = size % (G_N_ELEMENTS(settings) + 1);
    read_checked(path, NULL);
    if (choice < G_N_ELEMENTS(settings))
        read_checked(path, settings[choice]);
    else
        preview_checked(path);
    return 0;
}
