"""Checking the files in an output folder by running them."""

from .check import Check, Verification, verify_folder

__all__ = ["Check", "Verification", "verify_folder"]
