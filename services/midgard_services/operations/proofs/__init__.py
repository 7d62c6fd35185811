"""How someone who does not trust a world's operator checks its log, during the round and after."""
