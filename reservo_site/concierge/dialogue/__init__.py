"""What is pending and what is missing, and what a message does to that. It knows no word of any language.

Understanding ends in `commands`. The `machine` applies them to the conversation's `state`, for every capability alike,
and `routing` gives the resulting requests to agents. A plain yes or no is settled by `settling`, with no model.
"""
