target_sources(
  doppio_core
  PRIVATE blocking.cpp body_terms.cpp centre_of_mass.cpp chains.cpp clusters.cpp correlator.cpp
          couplings.cpp hessian.cpp host_sampler.cpp id_order.cpp minimum_distance.cpp moments.cpp
          near_pairs.cpp nearby_points.cpp observables.cpp pair_energy.cpp pair_queries.cpp
          polymers.cpp selection.cpp structure.cpp survey.cpp transport.cpp)
