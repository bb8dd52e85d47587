"""CSV files that a spreadsheet opens intact."""
