# Every file in a subfolder is compiled in, so the programs run wherever they are copied.
file(GLOB files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */*)
set(rows "")
foreach(name IN LISTS files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name})
  file(READ ${name} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND rows "Resource{\"${name}\", \"${bytes}\"sv},\n")
endforeach()
file(CONFIGURE OUTPUT resource_rows.inc CONTENT "${rows}")

nearfar_library(resources . PRIVATE fmt::fmt)
target_include_directories(nearfar_resources PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
