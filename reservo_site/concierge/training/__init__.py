"""Makes what is in `builtin/trained/` from the examples. Only `network.py` and `fitting.py` need the `train` extra."""
