// cuda::std is another name for what std holds. What libcu++ defines its own way is in the inline namespaces, whose
// name is part of each symbol.
#pragma once
namespace std {}
namespace cuda {
inline namespace __4 {}
namespace std {
inline namespace __4 {}
using namespace ::std;
}
}
