"""Counter definitions: each is recorded from its sample file, and the value read back."""

import json
import tempfile
from pathlib import Path

from support import run

REFUSED = {}


def recorded_value(definition, folder):
    """None for a definition that is refused."""
    with tempfile.TemporaryDirectory() as scratch:
        name = Path(scratch) / "run"
        options = "--counters-only", "-o", name, "--counter", definition
        if run("record", *options, "true", cwd=folder).status != 0:
            return None
        return json.loads(run("summary", "--json", f"{name}.counters").text)["counters"][0]["first"]


def figures(sample, expected):
    for definition, value in expected["values"].items():
        # The expected values are those before any difference is taken.
        raw = definition.removesuffix(";d")
        yield definition, recorded_value(raw, sample.path.parent), value
        if raw != definition:
            yield f"{definition}, unchanged", recorded_value(definition, sample.path.parent), 0
