cmake_minimum_required(VERSION 3.13)
project(app C)
find_package(peepx 0.1 REQUIRED)

add_executable(app ../app.c)
target_compile_options(app PRIVATE -Oz)
target_link_libraries(app PRIVATE peepx::peepx)
