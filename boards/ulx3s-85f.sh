#!/bin/sh
# Iris on the ULX3S with the ECP5 85F (25 MHz).
#
#   boards/ulx3s-85f.sh                 build the bitstream; no board needed
#   boards/ulx3s-85f.sh /dev/ttyUSB0    also load it, and classify on the board
#
# Use the USB socket marked US1. openFPGALoader writes the FPGA's own memory, so the classifier
# is gone after a power cycle.
set -eu
iris="$(dirname "$0")/../examples/iris.csv"
out=rtl_out/iris_ulx3s

# Any folder will do: build refits the core to the board's chip where it has to.
knn-hw generate "$iris" -o "$out"

if [ $# -eq 0 ]; then
    knn-hw build "$out" --board ulx3s-85f
else
    knn-hw build "$out" --board ulx3s-85f --program
    knn-hw predict "$out" "$iris" --port "$1"
fi
