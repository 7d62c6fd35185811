"""The queries of `midgard report` that are not in the cookbook, written like those that are."""
