"""What Midgard says and stores.

Public, and kept compatible from one release to the next:

- `commands`, `quotes`, `views` and `errors`: what a client sends and gets back.
- `events`, `records` and `chain`: what a log holds, and how to verify and read it.
- `values` and `ruleset`: the figures that these are made of, and ruleset files.

The other modules serve Midgard's own services, and may change in any release.
"""

# It goes first: it lists the commands of `holds.commands`, which stand on its own `base`.
import midgard_contracts.commands  # noqa: F401
