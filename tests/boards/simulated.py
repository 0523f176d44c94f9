"""The board design in Amaranth's simulator, with a pseudo-terminal on its UART pins."""

import os
import select
import threading
import tty
from contextlib import contextmanager

from amaranth.sim import Simulator

from knn_hw.gateware.uart.link import UartLink

DIVISOR = 4


def unharmed(position, byte):
    return [byte]


@contextmanager
def simulated_board(design, to_board=unharmed, to_host=unharmed):
    """Yields the port's path. Each filter maps a byte and its position to the bytes delivered."""
    link = UartLink(design.component(), DIVISOR)
    cable, port = os.openpty()
    tty.setraw(port)
    unplugged = threading.Event()
    quiet_clocks = design.core.timing.latency + 30 * DIVISOR
    replying = False

    async def drive_rx(ctx):
        nonlocal replying
        position = 0
        while not unplugged.is_set():
            if not select.select([cable], [], [], 0 if replying else 0.01)[0]:
                replying = False
                await ctx.tick().repeat(quiet_clocks)
                continue
            for sent in os.read(cable, 64):
                for byte in to_board(position, sent):
                    for bit in (0, *(byte >> i & 1 for i in range(8)), 1):
                        ctx.set(link.rx, bit)
                        await ctx.delay(DIVISOR * 1e-6)
                position += 1

    async def watch_tx(ctx):
        nonlocal replying
        position = 0
        while True:
            await ctx.negedge(link.tx)
            await ctx.delay(DIVISOR * 0.5e-6)
            byte = 0
            for i in range(9):
                await ctx.delay(DIVISOR * 1e-6)
                byte |= ctx.get(link.tx) << i
            assert byte >> 8, "no stop bit"
            os.write(cable, bytes(to_host(position, byte & 0xFF)))
            position, replying = position + 1, True

    simulator = Simulator(link)
    simulator.add_clock(1e-6)
    simulator.add_testbench(drive_rx)
    simulator.add_testbench(watch_tx, background=True)
    thread = threading.Thread(target=simulator.run)
    thread.start()
    try:
        yield os.ttyname(port)
    finally:
        unplugged.set()
        thread.join()
        os.close(cable)
        os.close(port)
