# The share of each allocation site's bytes that is still reachable, against its age in bytes of allocation.

X_LABEL = 'age (bytes allocated since)'
y_label(p) = 'still reachable (%)'
COLUMNS = 1; MARK_EVERY = 0; EACH_PANEL = ''
set logscale x 2
set xrange [LEFT:RIGHT]
set xtics ('64 B' 64, '256 B' 256)
do for [power = 10:48:2] {
    set xtics add (sprintf('%d %s', 2 ** (power % 10), word('KiB MiB GiB TiB', power / 10)) 2.0 ** power)
}
set yrange [-2:102]
load 'layout/curves.gp'
