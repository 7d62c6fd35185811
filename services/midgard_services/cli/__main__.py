"""`python -m midgard_services.cli`, which is `midgard`."""

from midgard_services.cli import main

main()
