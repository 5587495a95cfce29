"""What the Python tests share: running the program, and making traces for it to read."""

from .case import ProgramTest
from .heaptrack import Frame, HeaptrackTrace, heaptrack
from .program import PROGRAM, Result, environment, run

__all__ = [
    "PROGRAM",
    "Frame",
    "HeaptrackTrace",
    "ProgramTest",
    "Result",
    "environment",
    "heaptrack",
    "run",
]
