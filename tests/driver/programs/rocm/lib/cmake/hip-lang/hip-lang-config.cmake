# CMake insists on this file. The stand-in runtime is all in its header.
