#pragma once
#include <rhipcc/amd/atomics.h>
