"""`make bench`. Each figure is a ratio within one run, since the machine's speed drifts between runs."""
