"""Random scripts: the calls, a record of what they should have done, and the checks."""
