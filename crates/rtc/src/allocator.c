// The library's own `malloc` and `operator new`, which are mimalloc's. They are not exported, so the program and libc
// keep theirs.

#define MI_MALLOC_OVERRIDE
#include <src/static.c>

#include <limits.h>

// The default of 10 ms would return the pages of one compile to the system just before the next needs them.
__attribute__((constructor)) static void keep_pages_for_a_while(void) {
  mi_option_set_default(mi_option_purge_delay, 500);
}

char *__real_realpath(const char *path, char *resolved);

// Without a buffer, libc's would return the program's memory for our `free`. The linker sends our calls here.
char *__wrap_realpath(const char *path, char *resolved) {
  char buffer[PATH_MAX];
  return resolved ? __real_realpath(path, resolved) : mi_strdup(__real_realpath(path, buffer));
}
