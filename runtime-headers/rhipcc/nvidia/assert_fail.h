// What a failed assert does: the driver prints the message and stops the kernel.
#pragma once
#include <rhipcc/base.h>

__RHIP_EXTERN void __assertfail(const char *, const char *, unsigned, const char *, unsigned long character_size);
extern "C" void __assert_fail(const char *, const char *, unsigned, const char *) __attribute__((noreturn));
__RHIP_DEVICE void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
  __assertfail(condition, file, line, function, 1);
}
