// cuda::std is another name for what std holds.
#pragma once
namespace std {}
namespace cuda {
namespace std {
using namespace ::std;
}
}
