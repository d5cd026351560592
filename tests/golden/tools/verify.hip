// Each form of directive, and a test of each way in which -verify fails.
// RUN: %clang_cc1 -fcuda-is-device -fsyntax-only -verify %s
// RUN: %clang_cc1 -fcuda-is-device -fsyntax-only -verify=expected,extra -DEXTRA %s
// RUN: not %clang_cc1 -fcuda-is-device -fsyntax-only -verify -DEXTRA %s 2>&1 | FileCheck %s --check-prefix=UNEXPECTED
// RUN: %clang_cc1 -fcuda-is-device -fsyntax-only -verify -verify-ignore-unexpected=warning -DEXTRA %s
// RUN: not %clang_cc1 -fcuda-is-device -fsyntax-only -verify=expected,absent %s 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: not %clang_cc1 -fcuda-is-device -fsyntax-only -verify=none -w %s 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: echo '// expected''-no-diagnostics' | %clang_cc1 -fcuda-is-device -emit-llvm -verify - -o - | grep 'target triple'

#warning first // expected-warning {{first}}

// expected-warning-re@+1 {{sec{{.*}}d}}
#warning second

#warning third // #marked
/* expected-warning@#marked 1+ {{third}} */

#ifdef EXTRA
// UNEXPECTED: verify.hip:[[@LINE+1]]:{{.*}} error: warning seen but not expected: {{.*}}fourth
#warning fourth // extra-warning {{fourth}}
#endif

#if 0
// expected-error {{left out by the preprocessor}}
#endif

// ABSENT: verify.hip:[[@LINE+1]]: error: error expected but not seen: nothing
// absent-error {{nothing}}

#define FAULT missing_name
__attribute__((device)) int faulty() {
  const char *not_a_comment = "// expected-error {{in a string}}";
  return FAULT;
  // expected-error@-1 {{missing_name}}
}

// NONE: -verify found no expectations
