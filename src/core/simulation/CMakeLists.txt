target_sources(doppio_core PRIVATE acceleration.cpp explanation.cpp particle_editor.cpp
                                   particle_reader.cpp simulation.cpp simulation_engine.cpp)
