// libcu++'s atomics, barriers and pipelines give the documented values. Each kernel takes one block of 64 threads.
#include <assert.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;
constexpr auto block = cuda::thread_scope_block, device = cuda::thread_scope_device;

struct alignas(8) Pair { int first, second; };
__device__ cuda::atomic<int, device> total(5);
__device__ cuda::std::atomic<short> small(-3);
__device__ cuda::atomic<Pair> pair(Pair{1, 2});
__device__ cuda::std::atomic_flag flag;
__device__ int plain[4], firsts;
__device__ float real;
__device__ cuda::atomic<int *> cursor(plain);

__global__ void objects() {
  int t = threadIdx.x;
  total += 2;
  small.fetch_sub(1, cuda::memory_order_relaxed);
  cuda::atomic_ref<int, block>(plain[0]).fetch_max(t);
  cuda::std::atomic_ref<float>(real).fetch_add(0.5f, cuda::std::memory_order_acq_rel);
  __nv_atomic_fetch_or(&plain[1], 1 << t % 8, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_min(&plain[2], -t, __NV_ATOMIC_RELEASE);
  for (Pair seen = pair; !pair.compare_exchange_weak(seen, Pair{seen.first + 1, seen.second + 2});) {}
  if (!flag.test_and_set()) atomicAdd(&firsts, 1);
  if (t < 3) cursor++;
  cuda::atomic_thread_fence(cuda::memory_order_seq_cst, block);
  __syncthreads();
  assert(total == 133 && cuda::std::atomic_load(&small) == -67 && real == 32 && firsts == 1 && cursor.load() == plain + 3);
  assert(plain[0] == 63 && plain[1] == 255 && __nv_atomic_load_n(&plain[2], __NV_ATOMIC_ACQUIRE) == -63);
  assert(pair.load().first == 65 && pair.load().second == 130);
  int expected = 1;
  assert(!__nv_atomic_compare_exchange_n(&plain[0], &expected, 7, false, __NV_ATOMIC_SEQ_CST, __NV_ATOMIC_RELAXED) && expected == 63);
}

struct CountPhase {
  int *phases;
  __device__ void operator()() { ++*phases; }
};
__device__ cuda::latch<device> latch(64);
__device__ cuda::counting_semaphore<device> tickets(5);

__global__ void barriers() {
  __shared__ cuda::barrier<block> barrier;
  __shared__ cuda::barrier<block, CountPhase> counting;
  __shared__ __mbarrier_t primitive;
  __shared__ int values[64], phases, admitted;
  int t = threadIdx.x;
  if (t == 0) {
    init(&barrier, 64);
    init(&counting, 64, CountPhase{&phases});
    __mbarrier_init(&primitive, 64);
    phases = admitted = 0;
  }
  __syncthreads();
  for (int round = 1; round < 4; ++round) {
    values[t] = round * t;
    auto token = barrier.arrive();
    barrier.wait(cuda::std::move(token));
    assert(values[63 - t] == round * (63 - t));
    counting.arrive_and_wait();
    assert(phases == round);
  }
  if (tickets.try_acquire()) atomicAdd(&admitted, 1);
  latch.arrive_and_wait();
  assert(admitted == 5);
  for (auto token = __mbarrier_arrive(&primitive); !__mbarrier_test_wait(&primitive, token);) {}
  if (t >= 32) return barrier.arrive_and_drop();
  for (int round = 0; round < 3; ++round) barrier.arrive_and_wait();
}

__device__ int4 source[64];

__global__ void copies() {
  __shared__ int4 staged[2][16];
  __shared__ cuda::pipeline_shared_state<block, 2> unified, split;
  __shared__ cuda::barrier<block> barrier;
  auto group = cg::this_thread_block();
  int t = threadIdx.x;
  source[t] = make_int4(t, 0, 0, -t);
  if (t == 0) init(&barrier, 64);

  auto shared = cuda::make_pipeline(group, &unified);
  for (int batch = 0, fetched = 0; batch < 4; ++batch) {
    for (; fetched < 4 && fetched < batch + 2; ++fetched) {
      shared.producer_acquire();
      cuda::memcpy_async(group, staged[fetched % 2], source + 16 * fetched, sizeof staged[0], shared);
      shared.producer_commit();
    }
    shared.consumer_wait();
    assert(staged[batch % 2][t % 16].w == -16 * batch - t % 16);
    shared.consumer_release();
  }

  auto own = cuda::make_pipeline();
  group.sync();
  if (t < 16) cuda::memcpy_async(&staged[0][t], &source[t + 1], cuda::aligned_size_t<16>(16), own);
  own.producer_commit();
  cuda::pipeline_consumer_wait_prior<0>(own);
  if (t < 16) assert(staged[0][t].x == t + 1);

  cuda::memcpy_async(group, (void *)staged[1], (const void *)(source + 7), 17, barrier);
  barrier.arrive_and_wait();
  assert(staged[1][0].w == -7 && (char)staged[1][1].x == 8);

  group.barrier_wait(group.barrier_arrive());
  cg::memcpy_async(group, staged[0], 16, source + 32, 32);
  cg::wait(group);
  assert(staged[0][15].x == 47);

  // The producers are a whole warp, since lanes of an AMD GPU cannot wait for each other.
  auto roles = cuda::make_pipeline(group, &split, t < 32 ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
  for (int batch = 0; batch < 5 && t < 32; ++batch) {
    roles.producer_acquire();
    if (t == 0) staged[batch % 2][0].x = batch;
    roles.producer_commit();
  }
  for (int batch = 0; batch < 5 && t >= 32; ++batch) {
    roles.consumer_wait();
    assert(staged[batch % 2][0].x == batch);
    roles.consumer_release();
  }
}
