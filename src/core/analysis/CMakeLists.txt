target_sources(doppio_core PRIVATE body_terms.cpp centre_of_mass.cpp minimum_distance.cpp
                                   near_pairs.cpp pair_queries.cpp)
