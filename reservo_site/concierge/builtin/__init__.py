"""The language engine that needs no LLM: text in, the dialogue's commands out. `reader` runs the stages:

values (`tokens`, `catalog`, `grammar/`), tags (`network/`), and commands (`meaning/`).
"""
