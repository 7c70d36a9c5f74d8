// The tarball's bin/dcu-lint: starts the real program under the tarball's own loader and
// libraries. It is linked statically, so it needs neither a C library nor a shell of the host.

#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static void fail(const char *action) {
  fprintf(stderr, "dcu-lint: error: cannot %s: %s\n", action, strerror(errno));
  exit(2);
}

static char *inside(const char *root, const char *path) {
  char *result = NULL;
  if (asprintf(&result, "%s/%s", root, path) < 0)
    fail("allocate memory");
  return result;
}

int main(int argc, char **argv) {
  // Unlike /proc/self/exe, this is there when /proc is not.
  char *self = realpath((const char *)getauxval(AT_EXECFN), NULL); // NOLINT(*-int-to-ptr)
  if (!self)
    fail("find its own folder");
  const char *root = dirname(dirname(self));
  setenv("DCU_LINT_SYSROOT", inside(root, "sysroot"), 1);
  // A library that the host preloads was built for the host's C library.
  unsetenv("LD_PRELOAD");

  // An option and not LD_LIBRARY_PATH, which the compilers that `verify` starts would inherit.
  char *prefix[] = {inside(root, "lib/ld.so"), "--inhibit-cache", "--library-path",
                    inside(root, "lib"), inside(root, "libexec/dcu-lint")};
  const size_t prefixCount = sizeof prefix / sizeof *prefix;
  char **command = (char **)calloc(prefixCount + argc, sizeof *command);
  if (!command)
    fail("allocate memory");
  memcpy((void *)command, (const void *)prefix, sizeof prefix);
  for (int index = 1; index < argc; ++index)
    command[prefixCount + index - 1] = argv[index];
  execv(command[0], command);
  fail("start lib/ld.so, which has to be beside bin/");
}
