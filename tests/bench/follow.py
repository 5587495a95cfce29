"""Runs follow.c on a scratch file beside the traces; it needs 600 MB there."""

import os
import subprocess
import sys

if __name__ == "__main__":
    scratch = os.path.join(sys.argv[1], "followed")
    sys.exit(subprocess.run([os.environ["FOLLOW"], scratch], check=False).returncode)
