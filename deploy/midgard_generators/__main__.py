"""Writes each generated file that is out of date, and prints its path."""

from argparse import ArgumentParser

from midgard_generators.files import GENERATORS
from midgard_generators.paths import ROOT

ArgumentParser(prog="deploy/generate", description=__doc__).parse_args()
for name, generate in GENERATORS.items():
    path, fresh = ROOT / name, generate().encode()
    if not path.exists() or path.read_bytes() != fresh:
        path.write_bytes(fresh)
        print(name)
