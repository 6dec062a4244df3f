# External fragmentation at every size: the share of the free bytes that an object of that size cannot use.

X_LABEL = 'object size'
y_label(p) = 'free bytes in smaller holes (%)'
COLUMNS = 1; MARK_EVERY = 1; EACH_PANEL = ''
set logscale x 2
set xrange [LEFT:RIGHT]
set xtics ('16 B' 16, '64 B' 64, '256 B' 256, '1 KiB' 2**10, '4 KiB' 2**12, '16 KiB' 2**14, '64 KiB' 2**16, \
           '256 KiB' 2**18, '1 MiB' 2**20)
if (PAPER) { set xtics ('16 B' 16, '256 B' 256, '4 KiB' 2**12, '64 KiB' 2**16, '1 MiB' 2**20) }
set yrange [0:101]
load 'layout/curves.gp'
