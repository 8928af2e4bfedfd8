"""Makes the edit that a docs page shows as a diff. Usage: edits.py FILE DIFF

The diff has no header and no line numbers. A line "..." separates its parts, and the old text of
each part must occur in the file exactly once.
"""

import sys
from pathlib import Path


def side(part, marks):
    lines = (line or " " for line in part.splitlines())
    return "".join(f"\n{line[1:]}" for line in lines if line[0] in marks) + "\n"


def edited(text, diff):
    text = f"\n{text}"
    for part in diff.split("\n...\n"):
        old, new = side(part, " -"), side(part, " +")
        if old == new or text.count(old) != 1:
            raise ValueError(f"this must change something, and match exactly once:\n{part}")
        text = text.replace(old, new)
    return text[1:]


if __name__ == "__main__":
    file = Path(sys.argv[1])
    file.write_text(edited(file.read_text(), sys.argv[2]))
