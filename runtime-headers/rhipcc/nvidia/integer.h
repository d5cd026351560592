// The integer intrinsics that depend on the vendor.
#pragma once
#include <rhipcc/base.h>

#define __RHIP_FUNNEL_SHIFT(name, form)                                                 \
  __RHIP_DEVICE unsigned name(unsigned low, unsigned high, unsigned shift) {            \
    unsigned word;                                                                      \
    __asm__("shf." form ".b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(shift)); \
    return word;                                                                        \
  }
__RHIP_FUNNEL_SHIFT(__funnelshift_l, "l.wrap");
__RHIP_FUNNEL_SHIFT(__funnelshift_lc, "l.clamp");
__RHIP_FUNNEL_SHIFT(__funnelshift_r, "r.wrap");
__RHIP_FUNNEL_SHIFT(__funnelshift_rc, "r.clamp");

// The top bit of a digit would make the instruction copy a sign.
__RHIP_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  return __nvvm_prmt(low, high, selector & 0x7777);
}

__RHIP_DEVICE int __mul24(int x, int y) { return __nvvm_mul24_i(x, y); }
__RHIP_DEVICE __RHIP_UNSIGNED_PRODUCT __umul24(unsigned x, unsigned y) { return __nvvm_mul24_ui(x, y); }
__RHIP_DEVICE int __mulhi(int x, int y) { return __nvvm_mulhi_i(x, y); }
__RHIP_DEVICE unsigned __umulhi(unsigned x, unsigned y) { return __nvvm_mulhi_ui(x, y); }
__RHIP_DEVICE long long __mul64hi(long long x, long long y) { return __nvvm_mulhi_ll(x, y); }
__RHIP_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return __nvvm_mulhi_ull(x, y); }
