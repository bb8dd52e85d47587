"""The language engine that needs no LLM. docs/engine.md walks through its stages:

normalise (`tokens`), find entities (`entities`, `grammar/`), split (`clauses`), classify (`learning/`),
group (`asks`), merge with the conversation (`state`, `requests/`) and choose tool calls (`planner`, `specialists`).
"""
