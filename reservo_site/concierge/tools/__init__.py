"""The agents' tools. They only read, and the member comes from the request, never from an argument.

A tool's docstring is its description for the model.
"""
