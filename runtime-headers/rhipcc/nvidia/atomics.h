// What CUDA's atomic functions are made of. Each macro is a function body, with `address`, `value` and, for a
// comparison, `expected` in scope. `suffix` and Operand are those of the builtin.
#pragma once
#include <rhipcc/base.h>

#define __RHIP_ATOM_gpu(name) __nvvm_atom_##name
#define __RHIP_ATOM_cta(name) __nvvm_atom_cta_##name
#define __RHIP_ATOM_sys(name) __nvvm_atom_sys_##name

#define __RHIP_FETCH(scope, operation, suffix, Operand)                                                              \
  return __builtin_bit_cast(__typeof__(value), __RHIP_ATOM_##scope(operation##_gen_##suffix)(                        \
                                                   (Operand *)address, __builtin_bit_cast(Operand, value)))
#define __RHIP_WRAP __RHIP_FETCH
#define __RHIP_EXCHANGE __RHIP_FETCH
#define __RHIP_COMPARE(scope, suffix, Operand) \
  return __RHIP_ATOM_##scope(cas_gen_##suffix)((Operand *)address, expected, value)

// LLVM's minimum and maximum for a block or the system compare with a sign, whatever the builtin's name says.
#define __RHIP_FETCH_UNSIGNED(scope, ...) __RHIP_UNSIGNED_##scope(scope, __VA_ARGS__)
#define __RHIP_UNSIGNED_gpu __RHIP_FETCH
#define __RHIP_UNSIGNED_cta __RHIP_UNSIGNED_PTX
#define __RHIP_UNSIGNED_sys __RHIP_UNSIGNED_PTX
#define __RHIP_UNSIGNED_PTX(scope, operation, suffix, Operand) __RHIP_PTX_##suffix("atom." #scope "." #operation); return value
#define __RHIP_PTX_ui(form) __asm__ volatile(form ".u32 %0, [%1], %0;" : "+r"(value) : "l"(address) : "memory")
#define __RHIP_PTX_ull(form) __asm__ volatile(form ".u64 %0, [%1], %0;" : "+l"(value) : "l"(address) : "memory")
