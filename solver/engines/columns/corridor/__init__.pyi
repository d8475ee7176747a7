from caddie.solver.game.rules import Rules

class Corridor:
    def estimate(
        self,
        record: bytes,
        rules: Rules,
        unseen: bytes,
        groups: bytes,
        stock: int,
        moves: bytes,
        count_cleared: bool,
        least_worth: float,
        most_states: float,
        trust: float,
        /,
    ) -> tuple[list[tuple[float, float]], float]: ...
