# The sources under FOLDER. They are globbed so that a new policy is one file and one table row.
function(nearfar_sources result folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.hpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# nearfar_library(NAME FOLDER [PUBLIC libraries...] [PRIVATE libraries...]) makes the target nearfar_NAME.
function(nearfar_library name folder)
  nearfar_sources(sources ${folder})
  add_library(nearfar_${name} STATIC ${sources})
  set_target_properties(nearfar_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(nearfar_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(nearfar_${name} ${ARGN})
endfunction()
