# The numeric fields of the events that a module defines, over time.

X_LABEL = CLOCK
y_label(p) = UNIT[p]
COLUMNS = 2; MARK_EVERY = 0
set xrange [0:RIGHT * 1.02]
EACH_PANEL = 'set yrange [0:PANEL_TOP[p] * 1.05]'
load 'layout/curves.gp'
