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

// A hierarchy of groups, from `root` down, appears in the folder `point`.
typedef struct {
  const char *root, *point, *type;
  char *options;
} Mount;

// A group is bound by its ancestors too, as far as the mount shows them. The root of a container's
// mount is its own group, and a group outside the namespace starts with "/..".
static double inherited_quota(const Mount *mount, const char *group) {
  size_t shared = strcmp(mount->root, "/") == 0 ? 0 : strlen(mount->root);
  if (strncmp(group, mount->root, shared) != 0) return INFINITY;
  const char *below = group + shared;
  if ((*below && *below != '/') || strncmp(below, "/..", 3) == 0) return INFINITY;

  char folder[PATH_MAX];
  if (snprintf(folder, sizeof folder, "%s%s", mount->point, below) >= PATH_MAX) return INFINITY;
  double quota = own_quota(folder);
  for (char *last; (last = strrchr(folder + strlen(mount->point), '/'));) {
    *last = '\0';
    quota = fmin(quota, own_quota(folder));
  }
  return quota;
}

// In the list of mounts, a path has a backslash and three octal digits for a space and the like.
static char *unescape(char *path) {
  for (char *at = path; (at = strchr(at, '\\')) && strspn(at + 1, "01234567") >= 3; at++) {
    *at = (char)((at[1] - '0') * 64 + (at[2] - '0') * 8 + (at[3] - '0'));
    memmove(at + 1, at + 4, strlen(at + 4) + 1);
  }
  return path;
}

// A line is "id parent device root point flags... - type source options".
static bool parse_mount(char *line, Mount *mount) {
  char *system = strstr(line, " - ");
  if (!system) return false;
  system += strlen(" - ");
  mount->type = strsep(&system, " ");
  strsep(&system, " ");
  mount->options = strsep(&system, "\n");
  for (int skipped = 0; skipped < 3; skipped++) strsep(&line, " ");
  char *root = strsep(&line, " "), *point = strsep(&line, " ");
  if (!point) return false;
  mount->root = unescape(root);
  mount->point = unescape(point);
  return true;
}

// Uses up the list, which has commas between its names.
static bool lists_cpu(char *list) {
  while (list) {
    if (strcmp(strsep(&list, ","), "cpu") == 0) return true;
  }
  return false;
}

// The process's group in each version's hierarchy, or "" if it has none.
typedef struct {
  char version_1[PATH_MAX], version_2[PATH_MAX];
} Groups;

// Each line is "number:controllers:group", with no controllers for version 2.
static void read_groups(Groups *groups) {
  FILE *file = fopen("/proc/self/cgroup", "re");
  for (char line[PATH_MAX]; file && fgets(line, sizeof line, file);) {
    char *rest = line;
    strsep(&rest, ":");
    char *controllers = strsep(&rest, ":");
    const char *group = strsep(&rest, "\n");
    if (!group) continue;
    if (!*controllers) {
      snprintf(groups->version_2, PATH_MAX, "%s", group);
    } else if (lists_cpu(controllers)) {
      snprintf(groups->version_1, PATH_MAX, "%s", group);
    }
  }
  if (file) fclose(file);
}

double cpu_quota(void) {
  Groups groups = {"", ""};
  read_groups(&groups);
  double quota = INFINITY;
  FILE *file = fopen("/proc/self/mountinfo", "re");
  for (char line[PATH_MAX]; file && fgets(line, sizeof line, file);) {
    Mount mount;
    if (!parse_mount(line, &mount)) continue;
    if (strcmp(mount.type, "cgroup2") == 0) {
      quota = fmin(quota, inherited_quota(&mount, groups.version_2));
    } else if (strcmp(mount.type, "cgroup") == 0 && lists_cpu(mount.options)) {
      quota = fmin(quota, inherited_quota(&mount, groups.version_1));
    }
  }
  if (file) fclose(file);
  return quota;
}

int cpu_default_threads(void) {
  int64_t count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
  cpu_set_t allowed[8]; // the kernel refuses a mask that is shorter than its own
  if (sched_getaffinity(0, sizeof allowed, allowed) == 0) {
    count = CPU_COUNT_S(sizeof allowed, allowed);
  }
#endif
  count = (int64_t)fmin((double)count, ceil(cpu_quota()));
  return (int)max_int64(1, min_int64(count, MAX_THREADS));
}
