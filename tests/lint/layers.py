"""Checks that every #include in src and include points down the layers."""

import re
import sys
from pathlib import Path

# A layer may also use whatever these use.
USES = {
    "base": [],
    "io": ["base"],
    "model": ["base"],
    "symbols": ["io", "model"],
    "readers": ["symbols"],
    "rules": ["io", "model"],
    "query": ["rules"],
    "analysis": ["query"],
    "export": ["analysis"],
    "record": ["symbols"],
    "ui": ["analysis", "export"],
    "cli": ["readers", "record", "ui"],
}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
CURSES = re.compile(r"(ncursesw?/)?(n?curses|term)\.h")


def allowed(layer):
    return {layer}.union(*(allowed(lower) for lower in USES[layer]))


def objection(path, header):
    """Says why the file at `path` may not include `header`, or returns None."""
    layer = path.parts[1]
    if CURSES.fullmatch(header) and layer != "ui":
        return "only ui may include curses"
    if not (path.parent / header).resolve().is_relative_to(Path(*path.parts[:2]).resolve()):
        if ".." in Path(header).parts:
            return f"{header} is private to another layer"
    target = header.split("/")[0]
    if target in USES and target not in allowed(layer):
        return f"{layer} may not use {target}"
    return None


def findings(path):
    if path.parts[1] not in USES:
        yield f"{path}: not in a known layer"
        return
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        include = INCLUDE.match(line)
        if include and (reason := objection(path, include[1])):
            yield f"{path}:{number}: {reason}"


def main():
    paths = sorted(path for top in ("src", "include") for path in Path(top).rglob("*.[ch]"))
    found = [finding for path in paths for finding in findings(path)]
    return "\n".join(found) or 0


if __name__ == "__main__":
    sys.exit(main())
