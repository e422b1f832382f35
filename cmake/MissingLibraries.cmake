# Stops the configuration with one command that installs all missing libraries.

# need(FOUND NAME DEBIAN <package>... [CONDA <package>...])
# Notes the library as missing unless FOUND holds: a variable, or the words of a condition as a list.
function(need found name)
  if(NOT (${found}))
    cmake_parse_arguments(PARSE_ARGV 2 packages "" "" "DEBIAN;CONDA")
    set(missing_names ${missing_names} "${name}" PARENT_SCOPE)
    set(missing_debian ${missing_debian} ${packages_DEBIAN} PARENT_SCOPE)
    set(missing_conda ${missing_conda} ${packages_CONDA} PARENT_SCOPE)
  endif()
endfunction()

function(stop_if_libraries_are_missing)
  if(NOT missing_names)
    return()
  endif()
  list(JOIN missing_names ", " names)
  list(JOIN missing_debian " " debian)
  if(missing_conda)
    list(JOIN missing_conda " " conda)
    set(conda "In a conda environment:\n  conda install -c conda-forge ${conda}\n")
  endif()
  message(
    FATAL_ERROR
      "Not found: ${names}.\n"
      "On Debian or Ubuntu:\n  sudo apt-get install ${debian}\n"
      "${conda}"
      "Name the folder of a library that is installed elsewhere in CMAKE_PREFIX_PATH. "
      "doc/install.md has the other routes.")
endfunction()
