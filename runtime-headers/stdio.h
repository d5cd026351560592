#pragma once
#include <rhipcc/base.h>
#include <sys/types.h>

#define _STDIO_H 1
#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define FOPEN_MAX 16
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define stdin stdin
#define stdout stdout
#define stderr stderr

typedef struct _IO_FILE FILE;

extern "C" {
extern FILE *stdin;
extern FILE *stdout;
extern FILE *stderr;
int printf(const char *, ...);
int fprintf(FILE *, const char *, ...);
FILE *fopen(const char *, const char *);
size_t fread(void *, size_t, size_t, FILE *);
long ftell(FILE *);
}

extern "C" __device__ int printf(const char *, ...);
