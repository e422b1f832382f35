target_sources(
  doppio_core
  PRIVATE bond_tables.cpp cuda_engine.cpp exact_sums.cpp layout.cpp list_storage.cpp make_engine.cpp
          pair_tables.cpp particle_mirror.cpp step_queue.cpp kernels/measure.cu kernels/rebuild.cu
          kernels/reorder.cu kernels/step.cu)
target_sources(doppio_core PRIVATE offload/device_terms.cpp offload/kernel.cu)
