# Total, mutator and collector time against heap size: a row in wall time, and a row in CPU time.

load 'layout/heap-axis.gp'
y_label(p) = p <= 3 ? 'wall time (s)' : 'CPU time (s)'
COLUMNS = 3; IN_COLUMNS = PAPER  # Two to a row, wall time stays beside CPU time.
EACH_PANEL = "y_low = PANEL_LEAST_POSITIVE[p] / 1.12; load 'layout/ratio-y.gp'"
load 'layout/curves.gp'
