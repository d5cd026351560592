// Clusters of blocks, which can reach each other's shared memory. They need sm_90.
#pragma once
#include <rhipcc/dim3.h>

#define __RHIP_HAS_CLUSTERS

#define __RHIP_CLUSTER_AXES(name, register)                                                                                \
  __RHIP_DEVICE dim3 name() {                                                                                              \
    return dim3(__nvvm_read_ptx_sreg_##register##_x(), __nvvm_read_ptx_sreg_##register##_y(), __nvvm_read_ptx_sreg_##register##_z()); \
  }
__RHIP_CLUSTER_AXES(__clusterDim, cluster_nctaid);
__RHIP_CLUSTER_AXES(__clusterRelativeBlockIdx, cluster_ctaid);
__RHIP_CLUSTER_AXES(__clusterGridDimInClusters, nclusterid);
__RHIP_CLUSTER_AXES(__clusterIdx, clusterid);
__RHIP_DEVICE unsigned __clusterDimIsSpecified() { return __nvvm_is_explicit_cluster(); }
__RHIP_DEVICE unsigned __clusterRelativeBlockRank() { return __nvvm_read_ptx_sreg_cluster_ctarank(); }
__RHIP_DEVICE unsigned __clusterSizeInBlocks() { return __nvvm_read_ptx_sreg_cluster_nctarank(); }

__RHIP_DEVICE void __cluster_barrier_arrive() { __nvvm_barrier_cluster_arrive(); }
__RHIP_DEVICE void __cluster_barrier_arrive_relaxed() { __nvvm_barrier_cluster_arrive_relaxed(); }
__RHIP_DEVICE void __cluster_barrier_wait() { __nvvm_barrier_cluster_wait(); }
__RHIP_DEVICE void __threadfence_cluster() { __nvvm_fence_sc_cluster(); }

__RHIP_DEVICE unsigned __isCtaShared(const void *address) { return __nvvm_isspacep_shared(address); }
__RHIP_DEVICE unsigned __isClusterShared(const void *address) { return __nvvm_isspacep_shared_cluster(address); }
__RHIP_DEVICE void *__cluster_map_shared_rank(const void *address, unsigned rank) { return __nvvm_mapa((void *)address, rank); }
__RHIP_DEVICE unsigned __cluster_query_shared_rank(const void *address) { return __nvvm_getctarank((void *)address); }
