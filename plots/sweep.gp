# Time against each VALUE[] of a FLAG. If RELATIVE is set, it is divided by the baseline's.

X_LABEL = FLAG
y_label(p) = UNIT[p]
COLUMNS = 2; MARK_EVERY = 1; DODGE = 1
set xrange [0.6:|VALUE| + 0.4]
shifted(x, pixels) = x + 2.0 * pixels * |VALUE| / panel_width
set xtics (VALUE[1] 1)
do for [v = 2:|VALUE|] { set xtics add (VALUE[v] v) }
EACH_PANEL = "y_low = 0; y_high = 1.25 * larger(PANEL_TOP[p], RELATIVE); set yrange [y_low:y_high]; \
              set ytics step(y_high, 6); \
              if (RELATIVE) { set arrow from graph 0, first 1 to graph 1, first 1 nohead dashtype 2 linecolor '#555555' }"
load 'layout/curves.gp'
