// The library's own `malloc` and `operator new`, which are mimalloc's. They are not exported, so the program and libc
// keep theirs.

#define MI_MALLOC_OVERRIDE
#include <src/static.c>

#include <limits.h>

char *__real_realpath(const char *path, char *resolved);

// Without a buffer, libc's would return the program's memory for our `free`. The linker sends our calls here.
char *__wrap_realpath(const char *path, char *resolved) {
  char buffer[PATH_MAX];
  return resolved ? __real_realpath(path, resolved) : mi_strdup(__real_realpath(path, buffer));
}
