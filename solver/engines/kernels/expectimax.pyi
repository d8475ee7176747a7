from collections.abc import Iterable

from ...hints.draws import DrawTables

LANE_COUNT: int

class Expectimax:
    @property
    def walkers(self) -> int: ...
    def __init__(
        self,
        record: bytes,
        tables: DrawTables,
        takes: Iterable[tuple[int, int]],
        when_stuck: bool,
        count_cleared: bool,
        most_walkers: int,
    ) -> None: ...
    def walk(self, walker: int) -> None: ...
    def share_done(self) -> float: ...
    def move_values(self) -> list[float]: ...
