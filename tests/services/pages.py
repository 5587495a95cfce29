"""Keeps every page that it has rendered."""
import time

pages = []
for number in range(400):
    pages.append(bytearray(50000))
    time.sleep(0.005)
