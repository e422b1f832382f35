target_sources(doppio_core PRIVATE communicator.cpp cores.cpp team.cpp)
