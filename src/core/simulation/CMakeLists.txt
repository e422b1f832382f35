target_sources(
  doppio_core
  PRIVATE acceleration.cpp explanation.cpp particle_editor.cpp particle_reader.cpp preparation.cpp
          simulation.cpp simulation_box.cpp simulation_engine.cpp simulation_lease.cpp
          simulation_restart.cpp simulation_solver.cpp speed_hints.cpp trial_forces.cpp)
