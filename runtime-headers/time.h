#pragma once
#include <sys/types.h>

#define _TIME_H 1
#define CLOCKS_PER_SEC ((clock_t)1000000)
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3
#define CLOCK_MONOTONIC_RAW 4
#define TIME_UTC 1

struct timespec {
  time_t tv_sec;
  long tv_nsec;
};

extern "C" {
clock_t clock();
time_t time(time_t *);
}
