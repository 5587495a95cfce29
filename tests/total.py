"""Adds up the reports of test modules, cmocka's and unittest's, that are named as arguments."""

import re
import sys
from collections import Counter
from pathlib import Path


def count_cmocka(report):
    def named(verdict):
        return len(set(re.findall(rf"^\[ +{verdict} +\] (\w+)$", report, re.M)))

    return Counter(passed=named("OK"), failed=named("(?:FAILED|ERROR)"), skipped=named("SKIPPED"))


def count_unittest(report, ran, outcome):
    """A test fails once, however many of its subtests do."""
    failed = len(set(re.findall(r"^(?:FAIL|ERROR): (\w+ \(\S+\))", report, re.M)))
    skipped = sum(map(int, re.findall(r"skipped=(\d+)", outcome)))
    return Counter(passed=max(int(ran) - failed - skipped, 0), failed=failed, skipped=skipped)


def count(path):
    if not path.exists():
        print(f"  {path.name} could not be built")
        return Counter(failed=1)

    report = path.read_text(errors="replace")
    summary = re.search(r"^Ran (\d+) tests? in .*\n\n(.*)", report, re.M)
    counts = count_unittest(report, *summary.groups()) if summary else count_cmocka(report)
    # A crash or a leak fails the module without naming a test.
    if re.search(r"The module ended with status \d+\n\Z", report):
        print(f"  {path.name} failed")
        counts["failed"] = max(counts["failed"], 1)
    return counts


def main():
    total = sum((count(Path(name)) for name in sys.argv[1:]), Counter())
    skipped = f", {total['skipped']} skipped" if total["skipped"] else ""
    print(f"{total['passed']} passed, {total['failed']} failed{skipped}")
    return 1 if total["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
