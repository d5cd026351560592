#pragma once
#ifdef __NVPTX__
#include <rhipcc/base.h>
#else
#include <rhipcc/amd/libraries.h>
#endif
#include <sys/types.h>

#define _STDLIB_H 1
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647

extern "C" {
int atoi(const char *);
long atol(const char *);
long long atoll(const char *);
double atof(const char *);
long strtol(const char *, char **, int);
long long strtoll(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);
float strtof(const char *, char **);
double strtod(const char *, char **);
int rand();
long random();
long lrand48();
double drand48();
void srand(unsigned);
void *malloc(size_t);
void *calloc(size_t, size_t);
void *realloc(void *, size_t);
void *aligned_alloc(size_t, size_t);
void free(void *);
char *getenv(const char *);
void exit(int) __attribute__((noreturn));
void abort() __attribute__((noreturn));
int abs(int);
long labs(long);
long long llabs(long long);
}

#ifdef __NVPTX__
// The driver provides the heap.
__RHIP_EXTERN void *malloc(size_t);
__RHIP_EXTERN void free(void *);
#else
__RHIP_EXTERN inline void *malloc(size_t size) { return (void *)__ockl_dm_alloc(size); }
__RHIP_EXTERN inline void free(void *block) { __ockl_dm_dealloc((unsigned long long)block); }
#endif
__RHIP_EXTERN inline void abort() { __builtin_trap(); }

__RHIP_DEVICE int abs(int x) { return __builtin_abs(x); }
__RHIP_DEVICE long labs(long x) { return __builtin_labs(x); }
__RHIP_DEVICE long long llabs(long long x) { return __builtin_llabs(x); }
__RHIP_BOTH long abs(long x) { return __builtin_labs(x); }
__RHIP_BOTH long long abs(long long x) { return __builtin_llabs(x); }
__RHIP_BOTH float abs(float x) { return __builtin_fabsf(x); }
__RHIP_BOTH double abs(double x) { return __builtin_fabs(x); }
