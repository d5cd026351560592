// What CUDA's atomic functions are made of. Each macro is a function body, with `address`, `value` and, for a
// comparison, `expected` in scope. The builtins serve the whole GPU; LLVM has no unsigned forms for other scopes.
#pragma once
#include <rhipcc/base.h>

#define __RHIP_BY_BUILTIN(scope, builtin, instruction, Operand, constraint) \
  return __builtin_bit_cast(__typeof__(value), builtin((Operand *)address, __builtin_bit_cast(Operand, value)))
#define __RHIP_BY_PTX(scope, builtin, instruction, Operand, constraint)                                            \
  __asm__ volatile("atom." #scope "." instruction " %0, [%1], %2;" : "=" constraint(value) : "l"(address), constraint(value) \
                   : "memory");                                                                                    \
  return value
#define __RHIP_UPDATE_gpu __RHIP_BY_BUILTIN
#define __RHIP_UPDATE_cta __RHIP_BY_PTX
#define __RHIP_UPDATE_sys __RHIP_BY_PTX

// The last four arguments are the builtin's suffix and operand, and the instruction's type and constraint.
#define __RHIP_FETCH(scope, operation, suffix, Operand, type, constraint) \
  __RHIP_UPDATE_##scope(scope, __nvvm_atom_##operation##_gen_##suffix, #operation "." type, Operand, constraint)
#define __RHIP_WRAP __RHIP_FETCH
#define __RHIP_EXCHANGE(scope, operation, suffix, Operand, type, constraint) \
  __RHIP_UPDATE_##scope(scope, __nvvm_atom_xchg_gen_##suffix, "exch." type, Operand, constraint)

#define __RHIP_CAS_gpu(suffix) __nvvm_atom_cas_gen_##suffix
#define __RHIP_CAS_cta(suffix) __nvvm_atom_cta_cas_gen_##suffix
#define __RHIP_CAS_sys(suffix) __nvvm_atom_sys_cas_gen_##suffix
#define __RHIP_COMPARE(scope, suffix, Operand) return __RHIP_CAS_##scope(suffix)((Operand *)address, expected, value)
