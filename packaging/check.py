"""Set up what is missing, then run the tests with no screen. Paths are taken from the top of the checkout.

python3 packaging/check.py [PYTEST ARGS]
"""

import os
import subprocess
import sys

import environment

# Each worker loads Qt and scikit-learn, and some tests start processes of their own.
MOST_WORKERS = 6
ASK_QT = "import sys; from triage.ui.launch import obstacle_to_qt; sys.exit(obstacle_to_qt())"


def main() -> None:
    environment.prepare("test")
    os.chdir(environment.ROOT)
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if subprocess.call([environment.PYTHON, "-c", ASK_QT]):
        sys.exit(1)
    workers = ["-n", "auto", f"--maxprocesses={MOST_WORKERS}"]
    environment.hand_over(environment.PYTHON, "-m", "pytest", *workers, *sys.argv[1:])


if __name__ == "__main__":
    main()
