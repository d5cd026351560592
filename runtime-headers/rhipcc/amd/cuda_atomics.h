// What CUDA's atomic functions are made of. Each macro is a function body, with `address`, `value` and, for a
// comparison, `expected` in scope.
#pragma once
#include <rhipcc/base.h>

#define __RHIP_SCOPE_gpu __HIP_MEMORY_SCOPE_AGENT
#define __RHIP_SCOPE_cta __HIP_MEMORY_SCOPE_WORKGROUP
#define __RHIP_SCOPE_sys __HIP_MEMORY_SCOPE_SYSTEM
#define __RHIP_SCOPE_NAME_gpu "agent"
#define __RHIP_SCOPE_NAME_cta "workgroup"
#define __RHIP_SCOPE_NAME_sys ""

#define __RHIP_FETCH(scope, operation, ...) \
  return __hip_atomic_fetch_##operation(address, value, __ATOMIC_RELAXED, __RHIP_SCOPE_##scope)
#define __RHIP_FETCH_UNSIGNED __RHIP_FETCH
#define __RHIP_EXCHANGE(scope, operation, ...) return __hip_atomic_exchange(address, value, __ATOMIC_RELAXED, __RHIP_SCOPE_##scope)
#define __RHIP_WRAP(scope, operation, ...) \
  return __builtin_amdgcn_atomic_##operation##32(address, value, __ATOMIC_RELAXED, __RHIP_SCOPE_NAME_##scope)
#define __RHIP_COMPARE(scope, ...)                                                                                   \
  __hip_atomic_compare_exchange_strong(address, &expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED, __RHIP_SCOPE_##scope); \
  return expected
