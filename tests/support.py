"""Helpers that tests of every part share."""

import os

import pytest

from knn_hw.tools.process import find_tool


def need(*programs):
    """Skip, by name, where a program is missing; under CI, fail instead."""
    for program in programs:
        if find_tool(program) is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")


def answers(result):
    """A prediction or a simulation run as a list of (cls, votes)."""
    return list(zip(result.cls.tolist(), result.votes.tolist(), strict=True))
