"""The script of both executables."""

import sys

from triage.__main__ import main

sys.exit(main())
