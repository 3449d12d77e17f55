"""The course's tasks, one module for each topic.

To add one, assign a `Task` to the name of the student's function in any module here.
"""
