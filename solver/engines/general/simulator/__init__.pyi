from array import array

from caddie.solver.engines.allowance import Allowance
from caddie.solver.engines.knowledge import Knowledge
from caddie.solver.engines.records import Frame
from caddie.solver.engines.rewards import Rewards
from caddie.solver.engines.samples import ByStock
from caddie.solver.game.rules import Rules
from caddie.solver.game.scoring import Earned

class Table:
    def __init__(
        self, cards: bytes | Knowledge, frame: Frame, rules: Rules, rewards: Rewards | None, earned: Earned | None, /
    ) -> None: ...
    def dealt(self, number: int, /) -> bytes: ...
    def points_after(self, move: int, people: array[int], games: int, allowance: Allowance, /) -> float: ...
    def play(
        self,
        people: array[int],
        numbers: range,
        by_stock: ByStock | None,
        allowance: Allowance,
        /,
    ) -> tuple[bytearray, bytearray, list[tuple[int, int, int]]]: ...
