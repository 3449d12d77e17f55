"""The course's estimators, one topic a module: `from helpers.models import gaussian, linear`.

`X` is always the N × M design matrix, one row per observation. A function that has no
trustworthy answer raises `ValueError` and says why.
"""
