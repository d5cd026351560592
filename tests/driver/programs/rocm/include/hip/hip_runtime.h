// A stand-in for the HIP runtime on the host, which prints each launch and checks that the bundle has the kernel.
#pragma once
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __constant__ __attribute__((constant))
#define RUNTIME extern "C" __attribute__((weak))

typedef unsigned long Size;
extern "C" int printf(const char *, ...);
extern "C" void *memmem(const void *, Size, const void *, Size);

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1) : x(x), y(1), z(1) {}
};

struct Registered { const void *handle; const char *name, *bundle; };
inline Registered registered[16], *next_registered = registered;

RUNTIME const void *__hipRegisterFatBinary(const void **wrapper) { return wrapper[1]; }
RUNTIME void __hipUnregisterFatBinary(void *) {}
RUNTIME void __hipRegisterVar(const char *, const void *, const char *) {}
RUNTIME int __hipPushCallConfiguration(dim3, dim3, Size = 0, void * = 0) { return 0; }
RUNTIME int __hipPopCallConfiguration(dim3 *, dim3 *, Size *, void **) { return 0; }

RUNTIME int __hipRegisterFunction(const char *bundle, const void *handle, const char *name) {
  *next_registered++ = {handle, name, bundle};
  return 0;
}

RUNTIME int hipLaunchKernel(const void *handle, dim3, dim3, void **, Size, void *) {
  const Registered *kernel = registered;
  while (kernel->handle != handle) kernel++;
  // After the magic, the count and the host's entry comes the first GPU's: offset, size, length of its ID, and ID.
  Size entry[3];
  __builtin_memcpy(entry, kernel->bundle + 86, sizeof entry);
  bool found = memmem(kernel->bundle + entry[0], entry[1], kernel->name, __builtin_strlen(kernel->name));
  return printf("%s %s %.*s\n", kernel->name, found ? "in" : "not in", int(entry[2]), kernel->bundle + 110), 0;
}
