cmake_minimum_required(VERSION 3.16)
project(polymer_melt LANGUAGES C)

find_package(doppio 0.1 REQUIRED)

add_executable(polymer_melt polymer_melt.c)
target_link_libraries(polymer_melt PRIVATE doppio::doppio m)
