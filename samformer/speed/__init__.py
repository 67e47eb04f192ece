"""The benchmark: our commands, our stages and our peers, timed on one machine."""
