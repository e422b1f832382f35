target_sources(doppio_core PRIVATE assignment.cpp bricks.cpp transforms.cpp)
