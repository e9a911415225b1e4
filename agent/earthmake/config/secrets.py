"""Keeping keys out of files and messages."""

import os
import re


def redacted(text: str) -> str:
    """Blank the value of each environment variable that is named like a secret."""
    for name, value in os.environ.items():
        if len(value) >= 8 and re.search("KEY|TOKEN|SECRET|PASSWORD", name.upper()):
            text = text.replace(value, f"[{name}]")
    return text
