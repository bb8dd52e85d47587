"""An outbox in the database, so that mail is neither lost nor waited for."""
