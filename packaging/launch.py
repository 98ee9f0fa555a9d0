"""Set up what is missing, then run `triage` with the same arguments.

python3 packaging/launch.py [ARGS]
"""

import sys

import environment

if __name__ == "__main__":
    environment.prepare()
    environment.hand_over(environment.PROGRAMS / "triage", *sys.argv[1:])
