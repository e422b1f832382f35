target_sources(doppio_core PRIVATE hdf5.cpp h5md_writer.cpp ordered_file.cpp posix_file.cpp seal.cpp)
