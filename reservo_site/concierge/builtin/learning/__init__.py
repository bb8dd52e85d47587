"""The classifiers: logistic regression on n-grams, and on sentence embeddings when those are unsure."""
