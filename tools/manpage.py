#!/usr/bin/env python3
"""Prints the man page of a CLI11 program, from the --help of the program and of each subcommand."""

import re
import subprocess
import sys
from pathlib import Path

CLOSING = """.SH EXIT STATUS
0 for success, and otherwise 1 for a fault in the input or more for a bad option.
.SH SEE ALSO
.BR gst\\-inspect\\-1.0 (1)
describes the elements of the plugins facekit, facekitcamera, facekitdraw and facekitrecord."""


def roff(text: str) -> str:
    return "\\&" + " ".join(text.split()).replace("\\", "\\e").replace("-", "\\-")


def help_of(command: list[str]) -> str:
    return subprocess.check_output([*command, "--help"], text=True)


def entries(text: str) -> list[tuple[str, str]]:
    """Each indented term, with the description that stands beside or below it."""
    return [
        (term, description)
        for term, description in re.findall(r"^ {2,10}(\S(?:,  +| ?\S)*)(.*(?:\n {20,}.*)*)", text, re.MULTILINE)
        if "--help" not in term
    ]


def describe(command: list[str]) -> None:
    own, *rest = re.split(r"(?im)^subcommands:", help_of(command))
    for term, description in entries(own):
        print(f".TP\n.B {roff(term)}\n{roff(description)}")
    for name, description in entries("".join(rest)):
        print(f".SS {' '.join([Path(command[0]).name, *command[1:], name])}\n{roff(description)}.")
        describe([*command, name])


def main(program: str) -> None:
    name = Path(program).name
    summary = help_of([program]).strip().splitlines()[0]
    print(f'.TH {name.upper()} 1 "" gst-facekit\n.SH NAME\n{name} \\- {roff(summary)}')
    print(f".SH SYNOPSIS\n.B {name}\n[\\fIOPTIONS\\fR] \\fIARGUMENTS\\fR\n.SH DESCRIPTION")
    describe([program])
    print(CLOSING)


if __name__ == "__main__":
    main(sys.argv[1])
