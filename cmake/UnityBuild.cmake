# Most of a source file's time goes into its headers, so several are compiled as one.

# compile_folders_in_batches(TARGET)
# No batch spans two folders. So a name in an unnamed namespace need only be unique in its folder.
function(compile_folders_in_batches target)
  if(NOT DOPPIO_UNITY_BUILD)
    return()
  endif()
  set(batch_size 10)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC takes the sources of a batch for headers.
  target_compile_options(
    ${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)

  get_target_property(base ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${base}")
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    string(MAKE_C_IDENTIFIER "${folder}" folder)
    math(EXPR seen_in_${folder} "${seen_in_${folder}} + 1")
    math(EXPR batch "(${seen_in_${folder}} - 1) / ${batch_size}")
    set_property(SOURCE "${source}" TARGET_DIRECTORY ${target}
                 PROPERTY UNITY_GROUP ${folder}_${batch})
  endforeach()
endfunction()
