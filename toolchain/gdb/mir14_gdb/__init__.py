"""The parts of mir14.py. They only read memory, and so work on a core file too."""
