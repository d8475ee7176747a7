from caddie.solver.engines.allowance import Allowance
from caddie.solver.engines.points.rewards import Rewards
from caddie.solver.engines.records import Frame
from caddie.solver.engines.simulator.styles import Style
from caddie.solver.game.rules import Rules

def play(
    record: bytes,
    frame: Frame,
    rules: Rules,
    style: Style,
    first: int,
    games: int,
    rewards: Rewards | None,
    run: int,
    allowance: Allowance,
    /,
) -> tuple[bytearray, bytearray]: ...
