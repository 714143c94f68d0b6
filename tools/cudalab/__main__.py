"""./lab starts this file by its path, so that nothing is imported from the user's own folder."""

import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parents[1])

from cudalab.cli import main  # noqa: E402

sys.exit(main(sys.argv[1:]))
