#!/bin/sh
# Iris on the Tang Nano 9K (Gowin GW1NR-9, 27 MHz).
#
#   boards/tang-nano-9k.sh                 build the bitstream; no board needed
#   boards/tang-nano-9k.sh /dev/ttyUSB1    also load it, and classify on the board
#
# The board shows up as two serial ports, and the UART is the second. openFPGALoader writes the
# FPGA's own memory, so the classifier is gone after a power cycle.
set -eu
iris="$(dirname "$0")/../examples/iris.csv"
out=rtl_out/iris_tang

# A narrower format is fewer bytes a sample, and the UART is what sets the pace.
knn-hw generate "$iris" -o "$out" --format narrowest --input-range 0:10

if [ $# -eq 0 ]; then
    knn-hw build "$out" --board tang-nano-9k
else
    knn-hw build "$out" --board tang-nano-9k --program
    knn-hw predict "$out" "$iris" --port "$1"
fi
