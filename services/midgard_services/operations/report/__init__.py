"""`midgard report`: a round's charts, in one HTML page that needs no network."""
