// How many processors the process may keep busy: those of its affinity mask, within the quota of
// its control group. More threads than the quota would spend it early and then all be stopped.
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "backend/cpu/cpu.h"
#include "core/shape.h"

#define GROUPS "/sys/fs/cgroup"

// The first two numbers in a file. One that is not there is 0.
static void read_numbers(const char *folder, const char *name, double numbers[2]) {
  char path[PATH_MAX + 32], line[64] = "", *rest;
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, "re");
  if (file && !fgets(line, sizeof line, file)) line[0] = '\0';
  if (file) fclose(file);
  numbers[0] = (double)strtoll(line, &rest, 10);
  numbers[1] = (double)strtoll(rest, NULL, 10);
}

// Version 2 has "max" for no quota, and version 1 has -1.
static double own_quota(const char *folder) {
  double limit[2], period[2];
  read_numbers(folder, "cpu.max", limit);
  if (limit[0] > 0 && limit[1] > 0) return limit[0] / limit[1];
  read_numbers(folder, "cpu.cfs_quota_us", limit);
  read_numbers(folder, "cpu.cfs_period_us", period);
  return limit[0] > 0 && period[0] > 0 ? limit[0] / period[0] : INFINITY;
}

// A group is bound by its ancestors too. In a container the mount may be the group itself.
static double inherited_quota(const char *mount, const char *group) {
  char folder[PATH_MAX];
  snprintf(folder, sizeof folder, "%s%s", mount, group);
  double quota = own_quota(folder);
  for (char *last; (last = strrchr(folder + strlen(mount), '/'));) {
    *last = '\0';
    quota = fmin(quota, own_quota(folder));
  }
  return quota;
}

// Each line is "number:controllers:group", with no controllers for version 2.
static double processor_quota(void) {
  double quota = INFINITY;
  FILE *groups = fopen("/proc/self/cgroup", "re");
  for (char line[PATH_MAX]; groups && fgets(line, sizeof line, groups);) {
    char *rest = line;
    strsep(&rest, ":");
    char *controllers = strsep(&rest, ":");
    const char *group = strsep(&rest, "\n");
    if (group && !*controllers) quota = fmin(quota, inherited_quota(GROUPS, group));
    while (group && controllers) {
      if (strcmp(strsep(&controllers, ","), "cpu") != 0) continue;
      quota = fmin(quota, inherited_quota(GROUPS "/cpu", group));
    }
  }
  if (groups) fclose(groups);
  return quota;
}

int cpu_default_threads(void) {
  int64_t count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) count = CPU_COUNT(&allowed);
#endif
  count = (int64_t)fmin((double)count, ceil(processor_quota()));
  return (int)max_int64(1, min_int64(count, MAX_THREADS));
}
