"""Synthesis and place and route with Yosys and nextpnr, as pip installs them."""

from .flow import DoesNotFit, Synthesis, synthesise

__all__ = ["DoesNotFit", "Synthesis", "synthesise"]
