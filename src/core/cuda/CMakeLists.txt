target_sources(
  doppio_core
  PRIVATE body_tables.cpp bond_tables.cpp courier.cpp cuda_engine.cpp device_sampler.cpp domain.cpp exact_sums.cpp host_terms.cpp
          layout.cpp list_storage.cpp make_engine.cpp paced_run.cpp pair_tables.cpp
          particle_mirror.cpp restart.cpp roster.cpp sampling.cpp staged_run.cpp stages.cpp step_queue.cpp)
target_sources(
  doppio_core
  PRIVATE kernels/bending.cu kernels/body_links.cu kernels/body_work.cu kernels/couplings.cu
          kernels/exchange.cu kernels/measure.cu kernels/rebuild.cu kernels/reorder.cu
          kernels/sampling.cu kernels/step.cu kernels/warp_sums.cu kernels/weighing.cu)
target_sources(doppio_core PRIVATE offload/device_terms.cpp offload/kernel.cu)
target_sources(
  doppio_core
  PRIVATE electrostatics/coulomb_kernels.cu electrostatics/device_coulomb.cpp
          electrostatics/device_mesh.cpp electrostatics/fetched_mesh.cpp electrostatics/fft.cpp
          electrostatics/mesh_kernels.cu electrostatics/mesh_offload.cpp)
