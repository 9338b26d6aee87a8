from motorig.euler.program import Program
from motorig.euler.simulation import Runner
from motorig.lab.experiment import Setup


def board_runner(setup: Setup) -> Runner:
    return Program.run
