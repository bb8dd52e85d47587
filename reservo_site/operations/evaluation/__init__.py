"""Plays conversations against the configured model, so that a space can judge it before members meet it."""
