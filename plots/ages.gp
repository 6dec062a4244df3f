# The share of all allocated bytes that is in a survivor space at each age up to OLDEST, and at OLD the share promoted.

X_LABEL = 'young collections survived'
y_label(p) = 'share of allocation (%)'
COLUMNS = |PANEL| > 2 && |PANEL| != 4 ? 3 : 2; MARK_EVERY = 1; EACH_PANEL = ''
set xrange [0:OLD * 1.06]
set xtics ('old' OLD)
do for [age = 0:OLDEST:(OLDEST > 8 && (|PANEL| > 1 || PAPER) ? 3 : 1)] { set xtics add (age) }
LEAST_POSITIVE = larger(LEAST_POSITIVE, 0.01)
load 'layout/log-y.gp'
set yrange [y_low:100]
load 'layout/curves.gp'
