target_sources(
  doppio_core
  PRIVATE bond_tables.cpp courier.cpp cuda_engine.cpp domain.cpp exact_sums.cpp host_terms.cpp
          layout.cpp list_storage.cpp make_engine.cpp paced_run.cpp pair_tables.cpp
          particle_mirror.cpp roster.cpp step_queue.cpp)
target_sources(doppio_core PRIVATE kernels/bending.cu kernels/exchange.cu kernels/measure.cu
                                   kernels/rebuild.cu kernels/reorder.cu kernels/step.cu)
target_sources(doppio_core PRIVATE offload/device_terms.cpp offload/kernel.cu)
