#!/bin/sh
# Iris on the iCEBreaker (iCE40 UP5K, 12 MHz).
#
#   boards/icebreaker.sh                 build the bitstream; no board needed
#   boards/icebreaker.sh /dev/ttyUSB1    also load it, and classify on the board
#
# The board shows up as two serial ports, and the UART is the second. iceprog writes the flash,
# so the classifier is still there after a power cycle.
set -eu
iris="$(dirname "$0")/../examples/iris.csv"
out=rtl_out/iris_icebreaker

# With the board as the device, the core is the fastest that leaves room for the UART.
knn-hw generate "$iris" -o "$out" --device icebreaker

if [ $# -eq 0 ]; then
    knn-hw build "$out" --board icebreaker
else
    knn-hw build "$out" --board icebreaker --program
    knn-hw predict "$out" "$iris" --port "$1"
fi
