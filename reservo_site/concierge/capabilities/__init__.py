"""One package for each kind of request. docs/architecture.md has the recipe for adding one.

Tools only read, and the member comes from the request, never from an argument. A tool's docstring is its description
for the model.
"""
