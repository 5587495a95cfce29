"""Keeps small objects, which Python takes from pools of its own and not from malloc."""
import time

chain = None
for batch in range(60):
    for number in range(20000):
        chain = (number, chain)
    time.sleep(0.02)
