"""Runners for simulators, compilers and synthesis tools."""
