"""Bitstreams for development boards, and the host that asks them over a serial port."""
