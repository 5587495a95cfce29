"""Tests of the commands that need no terminal, through the real binary."""
