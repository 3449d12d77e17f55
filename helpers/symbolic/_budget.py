"""Limits on work, counted in steps so that a verdict never depends on the machine's speed."""


class GiveUp(Exception):
    """This method cannot settle the question. The message says why."""


class Budget:
    def __init__(self, steps: int) -> None:
        self.steps = steps

    def spend(self, steps: int = 1) -> None:
        if steps > self.steps:
            raise GiveUp("the step is too large; split it into smaller ones")
        self.steps -= steps
