find_package(GTest REQUIRED)

add_library(doppio_test_support OBJECT support/main.cpp support/systems.cpp)
target_include_directories(doppio_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(doppio_test_support PUBLIC doppio GTest::gtest)

# doppio_unit_test(NAME SOURCES file... [RANKS count...] [LABELS label...])
#
# Builds test_NAME. It runs once without MPI, and under the launcher for each count in RANKS.
function(doppio_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;RANKS;LABELS")
  add_executable(test_${name} ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE doppio_test_support)
  compile_folders_in_batches(test_${name})
  add_test(NAME unit.${name} COMMAND test_${name})
  set(tests unit.${name})
  foreach(ranks IN LISTS arg_RANKS)
    add_test(NAME unit.${name}.${ranks}_ranks
             COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                     $<TARGET_FILE:test_${name}> --mpi)
    list(APPEND tests unit.${name}.${ranks}_ranks)
  endforeach()
  set_tests_properties(${tests} PROPERTIES ENVIRONMENT "${DOPPIO_MPI_TEST_ENVIRONMENT}" TIMEOUT 300
                                           LABELS "${arg_LABELS}" SKIP_RETURN_CODE 77)
endfunction()

file(GLOB areas CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(area IN LISTS areas)
  cmake_path(GET area PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
