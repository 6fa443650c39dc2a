# cmake -DCMAKE_TOOLCHAIN_FILE=cortex-m4.cmake -Dpeepx_DIR=LIBDIR/cmake/peepx
cmake_minimum_required(VERSION 3.13)
project(station C)
find_package(peepx 0.1 REQUIRED)

add_library(drivers STATIC radio.c sensors.c)
target_link_libraries(drivers PUBLIC peepx::specs)

add_executable(station.elf main.c start.c)
target_link_libraries(station.elf PRIVATE drivers)
target_link_options(station.elf PRIVATE -nostartfiles -T${CMAKE_SOURCE_DIR}/board.ld -Wl,--gc-sections)
