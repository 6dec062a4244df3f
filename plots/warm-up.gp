# The time of each iteration of a run.

X_LABEL = 'iteration'
y_label(p) = 'time (s)'
COLUMNS = 1; MARK_EVERY = 1; DODGE = 1
set xrange [0.7:RIGHT + 0.3]
set xtics larger(1, step(RIGHT, 12))
shifted(x, pixels) = x + 1.0 * pixels * RIGHT / panel_width
EACH_PANEL = "y_low = LEAST_POSITIVE / 1.12; load 'layout/ratio-y.gp'"
load 'layout/curves.gp'
