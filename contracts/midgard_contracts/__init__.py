"""What Midgard says and stores.

Public, and kept compatible from one release to the next:

- `client`: a typed async client, by the names that it exports.
- `commands`, `quotes`, `views`, `errors` and `codes`: what a client sends and gets back; so too
  `alliance_views`, `chat`, the types of `analysis` that HTTP uses, and `holds`' own `commands`,
  `answers`, `events`, `views` and `pictures`.
- `events`, `records` and `chain`: what a log holds, and how to verify and read it.
- `values` and `ruleset`: the figures that these are made of, and ruleset files.

The other modules serve Midgard's own services, and may change in any release.
"""

# It goes first: it lists the commands of `holds.commands`, which stand on its own `base`.
import midgard_contracts.commands  # noqa: F401
