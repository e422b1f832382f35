"""The parts of doppiomd.particle_data."""
