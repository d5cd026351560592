# cmake -S examples/cmake -B build -DCMAKE_HIP_COMPILER=rhip++ -DCMAKE_HIP_ARCHITECTURES=gfx942
cmake_minimum_required(VERSION 3.21)
project(whole_program LANGUAGES HIP)
add_executable(whole_program ../whole_program.hip)
