# Every pause at its time. Three blocks for each collector: pauses (time, length), stalls (the same), and concurrent
# phases (start, end). NOTE[] sums up each panel.

X_LABEL = CLOCK; Y_LABEL = 'pause or stall (ms)'
COLUMNS = 2; PANEL_HEIGHT = 92; LEGEND = ''
load 'layout/log-y.gp'
fits(p) = 8.0 * strlen(PANEL[p]) + 6.5 * strlen(NOTE[p]) < panel_width
EACH_PANEL = "set label (fits(p) ? NOTE[p] : '') at graph 1, screen y_at(panel_top - 13) right \
                  textcolor '#555555' font ',11'; \
              plot DATA index 3 * p - 1 using 1:(y_low):1:2:(y_low):(y_high) with boxxyerror linecolor '#dddddd', \
                   DATA index 3 * p - 3 using 1:(larger($2, 1.3 * y_low)) with impulses linewidth 1.8 \
                       linecolor rgb PANEL_COLOUR[p], \
                   DATA index 3 * p - 2 using 1:(larger($2, 1.3 * y_low)) with points pointtype 2 pointsize 0.5 \
                       linecolor rgb INK"
load 'layout/multiples.gp'
