// What a failed assert does: print through the host, then stop the kernel.
#pragma once
#include <rhipcc/amd/libraries.h>

namespace __rhip {
__RHIP_DEVICE unsigned long append_text(unsigned long message, const char *text, bool is_last) {
  const char *end = text;
  while (*end++) {}
  return __ockl_fprintf_append_string_n(message, text, (int)(end - text), is_last);
}
}

extern "C" void __assert_fail(const char *, const char *, unsigned, const char *) __attribute__((noreturn));
__RHIP_EXTERN inline __attribute__((noinline)) void __assert_fail(const char *condition, const char *file,
                                                                  unsigned line, const char *function) {
  const char format[] = "%s:%u: %s: Device-side assertion `%s' failed.\n";
  unsigned long message = __rhip::append_text(__ockl_fprintf_stderr_begin(), format, false);
  message = __rhip::append_text(message, file, false);
  message = __ockl_fprintf_append_args(message, 1, line, 0, 0, 0, 0, 0, 0, 0);
  message = __rhip::append_text(message, function, false);
  __rhip::append_text(message, condition, true);
  __builtin_trap();
}
