// Relaxed atomic operations. The plain names are atomic across the GPU, the _system names across
// the machine, and the _block names within a block.
#pragma once
#include <hip/hip_common.h>

#define __RHIP_ATOMIC(T, name, scope, builtin, operand) \
  __RHIP_DEVICE T name(T *address, T value) { return builtin(address, operand, __ATOMIC_RELAXED, scope); }
#define __RHIP_SWAP_IF(address, expected, value, scope) \
  __hip_atomic_compare_exchange_strong(address, &expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope)
#define __RHIP_ATOMIC_CAS(T, name, scope)                   \
  __RHIP_DEVICE T name(T *address, T expected, T value) {   \
    __RHIP_SWAP_IF(address, expected, value, scope);        \
    return expected;                                        \
  }
// Stores `value` for as long as `improves`, a condition on it and on `seen`, holds.
#define __RHIP_ATOMIC_RETRY(T, name, scope, improves)                          \
  __RHIP_DEVICE_ROUTINE T name(T *address, T value) {                          \
    T seen = __hip_atomic_load(address, __ATOMIC_RELAXED, scope);              \
    for (bool stored = false; !stored && (improves);)                          \
      stored = __RHIP_SWAP_IF(address, seen, value, scope);                    \
    return seen;                                                               \
  }

#define __RHIP_EXTRA_ATOMIC(...) __RHIP_EXTRA __RHIP_ATOMIC(__VA_ARGS__)
#define __RHIP_EXTRA_ATOMIC_CAS(...) __RHIP_EXTRA __RHIP_ATOMIC_CAS(__VA_ARGS__)
#define __RHIP_EXTRA_ATOMIC_RETRY(...) __RHIP_EXTRA __RHIP_ATOMIC_RETRY(__VA_ARGS__)

#define __RHIP_EACH_INTEGER(define, ...)  \
  define(int, __VA_ARGS__)                \
  define(unsigned, __VA_ARGS__)           \
  define(unsigned long, __VA_ARGS__)      \
  define(unsigned long long, __VA_ARGS__)
#define __RHIP_EACH_REAL(define, ...) define(float, __VA_ARGS__) define(double, __VA_ARGS__)

#define __RHIP_GPU __HIP_MEMORY_SCOPE_AGENT
#define __RHIP_SYSTEM __HIP_MEMORY_SCOPE_SYSTEM
#define __RHIP_BLOCK __HIP_MEMORY_SCOPE_WORKGROUP

__RHIP_EACH_INTEGER(__RHIP_ATOMIC_CAS, atomicCAS, __RHIP_GPU);
__RHIP_EACH_INTEGER(__RHIP_ATOMIC_CAS, atomicCAS_system, __RHIP_SYSTEM);
__RHIP_EACH_INTEGER(__RHIP_EXTRA_ATOMIC_CAS, atomicCAS_block, __RHIP_BLOCK);
__RHIP_EACH_REAL(__RHIP_ATOMIC_CAS, atomicCAS, __RHIP_GPU);
__RHIP_EACH_REAL(__RHIP_ATOMIC_CAS, atomicCAS_system, __RHIP_SYSTEM);
__RHIP_EACH_REAL(__RHIP_EXTRA_ATOMIC_CAS, atomicCAS_block, __RHIP_BLOCK);

__RHIP_EACH_INTEGER(__RHIP_ATOMIC, atomicAdd, __RHIP_GPU, __hip_atomic_fetch_add, value);
__RHIP_EACH_INTEGER(__RHIP_ATOMIC, atomicAdd_system, __RHIP_SYSTEM, __hip_atomic_fetch_add, value);
__RHIP_EACH_INTEGER(__RHIP_EXTRA_ATOMIC, atomicAdd_block, __RHIP_BLOCK, __hip_atomic_fetch_add, value);
__RHIP_EACH_REAL(__RHIP_ATOMIC, atomicAdd_system, __RHIP_SYSTEM, __hip_atomic_fetch_add, value);
__RHIP_EACH_REAL(__RHIP_EXTRA_ATOMIC, atomicAdd_block, __RHIP_BLOCK, __hip_atomic_fetch_add, value);

__RHIP_EACH_INTEGER(__RHIP_ATOMIC, atomicSub, __RHIP_GPU, __hip_atomic_fetch_add, -value);
__RHIP_EACH_INTEGER(__RHIP_ATOMIC, atomicSub_system, __RHIP_SYSTEM, __hip_atomic_fetch_add, -value);
__RHIP_EACH_INTEGER(__RHIP_EXTRA_ATOMIC, atomicSub_block, __RHIP_BLOCK, __hip_atomic_fetch_add, -value);
__RHIP_EACH_REAL(__RHIP_ATOMIC, atomicSub_system, __RHIP_SYSTEM, __hip_atomic_fetch_add, -value);
__RHIP_EACH_REAL(__RHIP_EXTRA_ATOMIC, atomicSub_block, __RHIP_BLOCK, __hip_atomic_fetch_add, -value);

__RHIP_EACH_INTEGER(__RHIP_ATOMIC, atomicExch, __RHIP_GPU, __hip_atomic_exchange, value);
__RHIP_EACH_INTEGER(__RHIP_ATOMIC, atomicExch_system, __RHIP_SYSTEM, __hip_atomic_exchange, value);
__RHIP_EACH_INTEGER(__RHIP_EXTRA_ATOMIC, atomicExch_block, __RHIP_BLOCK, __hip_atomic_exchange, value);
__RHIP_EACH_REAL(__RHIP_ATOMIC, atomicExch, __RHIP_GPU, __hip_atomic_exchange, value);
__RHIP_EACH_REAL(__RHIP_ATOMIC, atomicExch_system, __RHIP_SYSTEM, __hip_atomic_exchange, value);
__RHIP_EACH_REAL(__RHIP_EXTRA_ATOMIC, atomicExch_block, __RHIP_BLOCK, __hip_atomic_exchange, value);

__RHIP_EACH_INTEGER(__RHIP_ATOMIC, atomicMin, __RHIP_GPU, __hip_atomic_fetch_min, value);
__RHIP_EACH_INTEGER(__RHIP_ATOMIC, atomicMin_system, __RHIP_SYSTEM, __hip_atomic_fetch_min, value);
__RHIP_EACH_INTEGER(__RHIP_EXTRA_ATOMIC, atomicMin_block, __RHIP_BLOCK, __hip_atomic_fetch_min, value);

__RHIP_EACH_INTEGER(__RHIP_ATOMIC, atomicMax, __RHIP_GPU, __hip_atomic_fetch_max, value);
__RHIP_EACH_INTEGER(__RHIP_ATOMIC, atomicMax_system, __RHIP_SYSTEM, __hip_atomic_fetch_max, value);
__RHIP_EACH_INTEGER(__RHIP_EXTRA_ATOMIC, atomicMax_block, __RHIP_BLOCK, __hip_atomic_fetch_max, value);

__RHIP_EACH_INTEGER(__RHIP_ATOMIC, atomicAnd, __RHIP_GPU, __hip_atomic_fetch_and, value);
__RHIP_EACH_INTEGER(__RHIP_ATOMIC, atomicAnd_system, __RHIP_SYSTEM, __hip_atomic_fetch_and, value);
__RHIP_EACH_INTEGER(__RHIP_EXTRA_ATOMIC, atomicAnd_block, __RHIP_BLOCK, __hip_atomic_fetch_and, value);

__RHIP_EACH_INTEGER(__RHIP_ATOMIC, atomicOr, __RHIP_GPU, __hip_atomic_fetch_or, value);
__RHIP_EACH_INTEGER(__RHIP_ATOMIC, atomicOr_system, __RHIP_SYSTEM, __hip_atomic_fetch_or, value);
__RHIP_EACH_INTEGER(__RHIP_EXTRA_ATOMIC, atomicOr_block, __RHIP_BLOCK, __hip_atomic_fetch_or, value);

__RHIP_EACH_INTEGER(__RHIP_ATOMIC, atomicXor, __RHIP_GPU, __hip_atomic_fetch_xor, value);
__RHIP_EACH_INTEGER(__RHIP_ATOMIC, atomicXor_system, __RHIP_SYSTEM, __hip_atomic_fetch_xor, value);
__RHIP_EACH_INTEGER(__RHIP_EXTRA_ATOMIC, atomicXor_block, __RHIP_BLOCK, __hip_atomic_fetch_xor, value);

__RHIP_ATOMIC(long long, atomicMin, __RHIP_GPU, __hip_atomic_fetch_min, value);
__RHIP_ATOMIC(long long, atomicMin_system, __RHIP_SYSTEM, __hip_atomic_fetch_min, value);
__RHIP_EXTRA __RHIP_ATOMIC(long long, atomicMin_block, __RHIP_BLOCK, __hip_atomic_fetch_min, value);
__RHIP_ATOMIC(long long, atomicMax, __RHIP_GPU, __hip_atomic_fetch_max, value);
__RHIP_ATOMIC(long long, atomicMax_system, __RHIP_SYSTEM, __hip_atomic_fetch_max, value);
__RHIP_EXTRA __RHIP_ATOMIC(long long, atomicMax_block, __RHIP_BLOCK, __hip_atomic_fetch_max, value);

#define __RHIP_ATOMIC_WRAP(name, builtin, scope)                       \
  __RHIP_DEVICE unsigned name(unsigned *address, unsigned limit) {     \
    return builtin(address, limit, __ATOMIC_RELAXED, scope);           \
  }
__RHIP_ATOMIC_WRAP(atomicInc, __builtin_amdgcn_atomic_inc32, "agent");
__RHIP_EXTRA __RHIP_ATOMIC_WRAP(atomicInc_system, __builtin_amdgcn_atomic_inc32, "");
__RHIP_EXTRA __RHIP_ATOMIC_WRAP(atomicInc_block, __builtin_amdgcn_atomic_inc32, "workgroup");
__RHIP_ATOMIC_WRAP(atomicDec, __builtin_amdgcn_atomic_dec32, "agent");
__RHIP_EXTRA __RHIP_ATOMIC_WRAP(atomicDec_system, __builtin_amdgcn_atomic_dec32, "");
__RHIP_EXTRA __RHIP_ATOMIC_WRAP(atomicDec_block, __builtin_amdgcn_atomic_dec32, "workgroup");

// The unsafe forms may use instructions that do not work on fine-grained memory.
#ifdef __gfx90a__
__RHIP_DEVICE_ROUTINE float unsafeAtomicAdd(float *address, float value) {
  if (__builtin_amdgcn_is_shared(address))
    return __builtin_amdgcn_ds_atomic_fadd_f32((__attribute__((address_space(3))) float *)address, value);
  if (!__builtin_amdgcn_is_private(address))
    return __builtin_amdgcn_global_atomic_fadd_f32((__attribute__((address_space(1))) float *)address, value);
  float before = *address;
  *address = before + value;
  return before;
}
__RHIP_DEVICE double unsafeAtomicAdd(double *address, double value) {
  return __builtin_amdgcn_flat_atomic_fadd_f64(address, value);
}
__RHIP_EACH_REAL(__RHIP_ATOMIC, safeAtomicAdd, __RHIP_SYSTEM, __hip_atomic_fetch_add, value);
#else
__RHIP_ATOMIC(float, unsafeAtomicAdd, __RHIP_GPU, __hip_atomic_fetch_add, value);
__RHIP_DEVICE double unsafeAtomicAdd(double *address, double value) {
  return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
}
__RHIP_EACH_REAL(__RHIP_ATOMIC, safeAtomicAdd, __RHIP_GPU, __hip_atomic_fetch_add, value);
#endif
__RHIP_DEVICE void atomicAddNoRet(float *address, float value) { unsafeAtomicAdd(address, value); }

__RHIP_ATOMIC_RETRY(float, unsafeAtomicMin, __RHIP_GPU, seen > value);
__RHIP_ATOMIC_RETRY(float, unsafeAtomicMax, __RHIP_GPU, seen < value);
#if defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
__RHIP_DEVICE double unsafeAtomicMin(double *address, double value) { return __builtin_amdgcn_flat_atomic_fmin_f64(address, value); }
__RHIP_DEVICE double unsafeAtomicMax(double *address, double value) { return __builtin_amdgcn_flat_atomic_fmax_f64(address, value); }
#else
__RHIP_ATOMIC_RETRY(double, unsafeAtomicMin, __RHIP_GPU, seen > value);
__RHIP_ATOMIC_RETRY(double, unsafeAtomicMax, __RHIP_GPU, seen < value);
#endif
__RHIP_EACH_REAL(__RHIP_ATOMIC_RETRY, safeAtomicMin, __RHIP_GPU, seen > value);
__RHIP_EACH_REAL(__RHIP_ATOMIC_RETRY, safeAtomicMax, __RHIP_GPU, seen < value);
__RHIP_EACH_REAL(__RHIP_ATOMIC_RETRY, atomicMin_system, __RHIP_SYSTEM, seen > value);
__RHIP_EACH_REAL(__RHIP_ATOMIC_RETRY, atomicMax_system, __RHIP_SYSTEM, seen < value);
__RHIP_EACH_REAL(__RHIP_EXTRA_ATOMIC_RETRY, atomicMin_block, __RHIP_BLOCK, seen > value);
__RHIP_EACH_REAL(__RHIP_EXTRA_ATOMIC_RETRY, atomicMax_block, __RHIP_BLOCK, seen < value);

#ifdef __AMDGCN_UNSAFE_FP_ATOMICS__
#define __RHIP_ATOMIC_UNSAFE(T, name, unsafe, operand) \
  __RHIP_DEVICE T name(T *address, T value) { return unsafe(address, operand); }
__RHIP_EACH_REAL(__RHIP_ATOMIC_UNSAFE, atomicAdd, unsafeAtomicAdd, value);
__RHIP_EACH_REAL(__RHIP_ATOMIC_UNSAFE, atomicSub, unsafeAtomicAdd, -value);
__RHIP_EACH_REAL(__RHIP_ATOMIC_UNSAFE, atomicMin, unsafeAtomicMin, value);
__RHIP_EACH_REAL(__RHIP_ATOMIC_UNSAFE, atomicMax, unsafeAtomicMax, value);
#else
__RHIP_EACH_REAL(__RHIP_ATOMIC, atomicAdd, __RHIP_GPU, __hip_atomic_fetch_add, value);
__RHIP_EACH_REAL(__RHIP_ATOMIC, atomicSub, __RHIP_GPU, __hip_atomic_fetch_add, -value);
// As in HIP, a negative zero replaces either zero.
#define __RHIP_REPLACES_ZERO(Bits) (__builtin_bit_cast(Bits, value) == ~(~(Bits)0 >> 1) && seen == 0)
__RHIP_ATOMIC_RETRY(float, atomicMin, __RHIP_GPU, seen > value || __RHIP_REPLACES_ZERO(unsigned));
__RHIP_ATOMIC_RETRY(float, atomicMax, __RHIP_GPU, seen < value || __RHIP_REPLACES_ZERO(unsigned));
__RHIP_ATOMIC_RETRY(double, atomicMin, __RHIP_GPU, seen > value || __RHIP_REPLACES_ZERO(unsigned long));
__RHIP_ATOMIC_RETRY(double, atomicMax, __RHIP_GPU, seen < value || __RHIP_REPLACES_ZERO(unsigned long));
#endif
