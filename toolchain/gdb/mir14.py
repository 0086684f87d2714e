"""Teaches gdb the values of Mir14 programs. A program that was built with -g names this file."""

import os
import sys

if "mir14_gdb" not in sys.modules:
    sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))
    from mir14_gdb import paths, printers, program, uncaught

    program.register()
    printers.register()
    paths.register()
    uncaught.register()
