# find_package(peepx), then target_link_libraries(app PRIVATE TARGET), with one of
#
#   peepx::peepx   the plugin; it is on the link line too, where -flto compiles
#   peepx::specs   the plugin and the link step, for the smallest image
#
# peepx_PLUGIN and peepx_SPECS are the paths of their files. This needs CMake 3.13.

get_filename_component(peepx_PLUGIN "${CMAKE_CURRENT_LIST_DIR}/../../peepx.so" ABSOLUTE)
get_filename_component(peepx_SPECS "${CMAKE_CURRENT_LIST_DIR}/../../peepx.specs" ABSOLUTE)

function(_peepx_add_target name flag)
  if(NOT TARGET ${name})
    # A list of languages in one test would need CMake 3.15.
    set(compiles "$<OR:$<COMPILE_LANGUAGE:C>,$<COMPILE_LANGUAGE:CXX>,$<COMPILE_LANGUAGE:Fortran>>")
    add_library(${name} INTERFACE IMPORTED)
    set_target_properties(${name} PROPERTIES
      INTERFACE_COMPILE_OPTIONS "$<${compiles}:${flag}>"
      INTERFACE_LINK_OPTIONS "${flag}")
  endif()
endfunction()

_peepx_add_target(peepx::peepx "-fplugin=${peepx_PLUGIN}")
_peepx_add_target(peepx::specs "--specs=${peepx_SPECS}")
