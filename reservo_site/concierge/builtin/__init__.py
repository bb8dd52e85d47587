"""The language engine that needs no LLM: text in, the dialogue's commands out. `reader` runs the stages:

tokens and entities (`tokens`, `entities`, `grammar/`), labelled clauses (`segmenting`, `learning/`), requests
(`grouping`), their slots (`reading/`), the words left over (`accounting`), and commands (`interpreting`).
"""
