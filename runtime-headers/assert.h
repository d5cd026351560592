// No include guard: each inclusion looks at NDEBUG again.
#ifdef __NVPTX__
#include <rhipcc/nvidia/assert_fail.h>
#else
#include <rhipcc/amd/assert_fail.h>
#endif

#undef assert
#ifdef NDEBUG
#define assert(...) (static_cast<void>(0))
#else
#define assert(...) \
  (static_cast<bool>(__VA_ARGS__) ? void(0) : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif
