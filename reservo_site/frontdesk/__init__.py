"""Staff's pages for the day's work. The admin keeps the lists, the settings and the traces."""
