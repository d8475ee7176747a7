from caddie.solver.engines.records import Frame
from caddie.solver.game.rules import Rules

def score(record: bytes, frame: Frame, rules: Rules, most_work: int, /) -> int | None: ...
