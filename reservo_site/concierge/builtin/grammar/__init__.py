"""The grammar of numbers, lengths, days and times.

Rules speak of tags and never of words, so one grammar serves every language that has a vocabulary.
"""
