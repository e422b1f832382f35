"""What the tests share: engines, test systems, and independent NumPy versions of the physics."""
