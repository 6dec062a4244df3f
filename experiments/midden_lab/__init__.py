"""midden-lab: runs Java programs under many collectors and reports the comparison.

Each package uses only those before it: study (what to run), running, analysis, figures, output.
Above them, sitting.py takes a study from its plan to its report, for commands.py and cli.py.
"""
