from caddie.solver.engines.allowance import Allowance
from caddie.solver.engines.knowledge import Knowledge
from caddie.solver.engines.records import Frame
from caddie.solver.engines.rewards import Rewards
from caddie.solver.game.rules import Rules
from caddie.solver.game.scoring import Earned

class Searcher:
    def set_rules(self, frame: Frame, rules: Rules, /) -> None: ...
    @property
    def held_bytes(self) -> int: ...
    def best(
        self, position: bytes, must_clear: bool, rewards: Rewards | None, earned: Earned | None, allowance: Allowance, /
    ) -> tuple[tuple[int, int, int], bytes] | None: ...
    def good(
        self, position: Knowledge, rewards: Rewards | None, earned: Earned, allowance: Allowance, /
    ) -> tuple[tuple[int, int, int], bytes]: ...
    def line_to(self, position: bytes | Knowledge, score: int, allowance: Allowance, /) -> bytes | None: ...
    def line_worth(
        self, position: Knowledge, points: int, rewards: Rewards, earned: Earned, allowance: Allowance, /
    ) -> bytes | None: ...
    def could_reach(
        self,
        knowledge: Knowledge,
        scarce: bytes,
        points: int,
        cards: int,
        rewards: Rewards | None,
        earned: Earned,
        allowance: Allowance,
        /,
    ) -> bool: ...
    def best_look(self, knowledge: Knowledge, allowance: Allowance, /) -> tuple[int, bytes, float] | None: ...
