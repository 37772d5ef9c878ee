/* How much memory this process may still take. */
#pragma once

#include <stdint.h>

/* The least of what the machine and the process's control groups have free, in bytes, counting the
 * page cache as free. 0 if nothing is known. */
uint64_t gb_free_memory(void);
/* The same of the groups alone; the arguments are those of gb_cgroup_tightest. */
uint64_t gb_cgroup_free_memory(const char *membership, const char *root);
