"""What is owed: the ledger, statements, and closing a month."""
