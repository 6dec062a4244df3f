# Time at one heap size, divided by that of the BASELINE.

x_label(p) = '÷ ' . BASELINE
COLUMNS = |PANEL|; SHARED = 1; LINE_AT = 1
load 'layout/bars.gp'
