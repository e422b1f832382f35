# Each folder of tests runs on 1 to 4 ranks. The cases that need a GPU form tests of their own.

file(GLOB test_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */test_*.py)
list(TRANSFORM test_files REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)

foreach(folder IN LISTS folders)
  add_pytest(python.${folder}.1_rank ${folder} 1 -m "not gpu")
  foreach(ranks 2 3 4)
    add_pytest(python.${folder}.${ranks}_ranks ${folder} ${ranks}
               -m "not gpu and not one_rank and not threads")
  endforeach()
endforeach()

# Six threads on a small machine take turns, which is slow.
foreach(folder faults files)
  add_pytest(python.${folder}.2_ranks_of_threads ${folder} 2 -m "threads and not one_rank")
endforeach()

# These long samplings are marked for one rank, since on threads or a shared GPU they take minutes.
foreach(ranks 2 3 4)
  add_pytest(python.long_samplings.${ranks}_ranks reactions ${ranks}
             -m "one_rank and not gpu and not threads"
             ${CMAKE_CURRENT_SOURCE_DIR}/dynamics/test_distributions.py
             ${CMAKE_CURRENT_SOURCE_DIR}/dynamics/test_repeatability.py)
endforeach()

add_pytest(python.gpu.1_rank . 1 -m gpu)
foreach(ranks 2 3 4)
  add_pytest(python.gpu.${ranks}_ranks . ${ranks} -m "gpu and not one_rank")
endforeach()
add_pytest(python.gpu.8_ranks devices/test_regions.py 8)
# Ranks that share a GPU take turns on it, which is slow.
set_tests_properties(
  python.gpu.1_rank python.gpu.2_ranks python.gpu.3_ranks python.gpu.4_ranks python.gpu.8_ranks
  PROPERTIES LABELS gpu SKIP_REGULAR_EXPRESSION "no usable GPU" RESOURCE_LOCK gpu TIMEOUT 3600)
