"""The course's derivation problems, one module for each topic.

To add one, assign a `Problem` to its name in any module here.
"""
