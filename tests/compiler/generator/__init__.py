"""A seeded generator of Java programs, for finding miscompilations.

grammar.py lists what may be written, writer.py expands it into the body of a method, and program.py makes a class of
such methods. A program always ends, and the Java specification fixes all that it prints.
"""
