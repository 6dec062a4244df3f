# Time against heap size, divided by that of the BASELINE at the same size.

load 'layout/heap-axis.gp'
y_label(p) = '÷ ' . BASELINE
COLUMNS = 2
EACH_PANEL = "y_low = PANEL_LEAST_POSITIVE[p] / 1.12; load 'layout/ratio-y.gp'"
load 'layout/curves.gp'
