# The bytes in use before and after each pause. The columns are time, used and committed.

X_LABEL = CLOCK; Y_LABEL = 'heap in use (MiB)'
COLUMNS = 2; PANEL_HEIGHT = 92; LEGEND = ''
EACH_PANEL = "set yrange [0:TOP * 1.03]; set ytics step(TOP, 4); \
              plot DATA index p - 1 using 1:3 with lines dashtype 2 linecolor '#888888', \
                   DATA index p - 1 using 1:2 with lines linewidth 1.2 linecolor rgb PANEL_COLOUR[p]"
load 'layout/multiples.gp'
