#include "api/status.h"

#include "base/numbers.h"

/* By public value. The library judges no programs, so their statuses do not occur. */
static const gb_status statuses[] = {GB_STATUS_OK,      GB_STATUS_WRONG, GB_STATUS_INVALID,
                                     GB_STATUS_MISSING, GB_STATUS_ERROR, GB_STATUS_SKIPPED};

gridbatch_status gb_public_status(gb_status status) {
    for (size_t i = 0; i < GB_COUNT(statuses); i++)
        if (statuses[i] == status)
            return (gridbatch_status)i;
    return GRIDBATCH_ERROR;
}

const char *gridbatch_status_name(gridbatch_status status) {
    return (size_t)status < GB_COUNT(statuses) ? gb_status_name(statuses[status]) : "unknown";
}

const char *gridbatch_version(void) {
    return GB_VERSION;
}
