/* Exit codes, which scripts rely on. */
#pragma once

enum {
    CLI_STATUS_DONE = 0,
    CLI_STATUS_FAILED = 1,
    CLI_STATUS_USAGE = 2,
    CLI_STATUS_INTERRUPTED = 130,
};
