# find_package(peepx), then target_link_libraries(app PRIVATE peepx::peepx).
# The plugin is on the link line too, where -flto compiles.

get_filename_component(peepx_PLUGIN "${CMAKE_CURRENT_LIST_DIR}/../../peepx.so" ABSOLUTE)

if(NOT TARGET peepx::peepx)
  add_library(peepx::peepx INTERFACE IMPORTED)
  set_target_properties(peepx::peepx PROPERTIES
    INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:C,CXX,Fortran>:-fplugin=${peepx_PLUGIN}>"
    INTERFACE_LINK_OPTIONS "-fplugin=${peepx_PLUGIN}")
endif()
