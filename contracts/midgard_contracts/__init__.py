"""What Midgard says and stores.

Public, and kept compatible from one release to the next:

- `client`: a typed async client, by the names that it exports.
- `commands`, `quotes`, `views`, `errors` and `codes`: what a client sends and gets back; so too
  `alliance_views`, `chat`, the types of `analysis` that HTTP uses, and `holds`' own `commands`,
  `answers`, `events`, `views` and `pictures`.
- `feed`: the messages of the event feed, and the names of its subjects and streams.
- `events`, `records` and `chain`: what a log holds, and how to verify and read it.
- `values` and `ruleset`: the figures that these are made of, and ruleset files.

The other modules serve Midgard's own services, and may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING

# A type checker that saw this function would accept any misspelt import from the package.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Load on first use the modules that a bare `import midgard_contracts` gives access to."""
        if name not in ("commands", "holds", "ruleset", "values"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        import_module(f"{__name__}.commands")  # It imports the other three.
        return import_module(f"{__name__}.{name}")
