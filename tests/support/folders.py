"""Where the tests find the repository and the real data."""

import os
from pathlib import Path

TESTS = Path(__file__).parents[1]
ROOT = TESTS.parent
SHARED = Path(os.environ.get("EARTHMAKE_TEST_DATA") or ROOT.parent / "shared" / "data")
