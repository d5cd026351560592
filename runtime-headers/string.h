#pragma once
#include <rhipcc/base.h>
#include <stddef.h>

#define _STRING_H 1

extern "C" {
void *memcpy(void *, const void *, size_t);
void *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t);
size_t strlen(const char *);
int strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);
char *strdup(const char *);
}

__RHIP_DEVICE void *memcpy(void *to, const void *from, size_t size) { return __builtin_memcpy(to, from, size); }
__RHIP_DEVICE void *memset(void *to, int byte, size_t size) { return __builtin_memset(to, byte, size); }
