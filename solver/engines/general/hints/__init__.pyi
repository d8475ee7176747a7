from caddie.solver.engines.allowance import Allowance
from caddie.solver.engines.rewards import Rewards
from caddie.solver.engines.view import View

def exactly(
    view: View, most_states: int, most_work: int, rewards: Rewards | None, allowance: Allowance, /
) -> list[tuple[float, float]] | None: ...
def look_ahead(
    view: View, weights: memoryview, depth: int, work: int, race_work: int, allowance: Allowance, /
) -> list[tuple[float, float]]: ...
def try_out(
    view: View, weights: memoryview, place: int, games: int, seed: int, work: int, allowance: Allowance, /
) -> float: ...
