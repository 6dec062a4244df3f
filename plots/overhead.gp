# Lower-bound overhead against heap size, in wall time and in CPU time.

load 'layout/heap-axis.gp'
y_label(p) = PAPER ? 'lower-bound overhead' : 'total ÷ least cost outside pauses'
COLUMNS = 2
EACH_PANEL = "y_low = 1; load 'layout/ratio-y.gp'"
load 'layout/curves.gp'
