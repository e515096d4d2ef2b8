"""Prints the totals of a JUnit report, and names the skipped tests."""

import sys
from collections import Counter
from xml.etree import ElementTree

counts = Counter()
for case in ElementTree.parse(sys.argv[1]).iter("testcase"):
    if case.find("failure") is not None or case.find("error") is not None:
        counts["failed"] += 1
    elif case.find("skipped") is not None:
        counts["skipped"] += 1
        print(f"skipped: {case.get('classname')}.{case.get('name')}")
    else:
        counts["passed"] += 1
print(", ".join(f"{counts[outcome]} {outcome}" for outcome in ("passed", "failed", "skipped")))
