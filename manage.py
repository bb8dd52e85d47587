#!/usr/bin/env python
"""Django's command line for a checkout. An installed Reservo has the same as `reservo`."""

from reservo_site.cli import main

if __name__ == "__main__":
    main()
