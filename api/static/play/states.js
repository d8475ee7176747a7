// The states of a round. A state is worked out from the round whenever it is asked for, so it cannot lag behind.

/** An open round waits to be finished, and any other has a score. `allows` is what its player may do. */
export const STATES = {
  playing: { isOpen: true, allows: ["move", "undo", "hint", "peek", "watch", "review"] },
  needsCard: { isOpen: true, allows: ["undo"] }, // a card has turned up, and nobody has said which it is
  won: { isOpen: false, allows: ["undo", "review"] },
  lost: { isOpen: false, allows: ["undo", "review"] },
  watched: { isOpen: false, allows: ["undo", "review"] }, // the solution made the last moves, and not the player
  givenUp: { isOpen: false, allows: ["review"] },
};

export function stateOf(round) {
  if (round.gaveUp) return "givenUp";
  if (round.lacksACard) return "needsCard";
  if (round.legalMoves.length) return "playing";
  if (round.solutionMoves) return "watched";
  return round.cardsLeft ? "lost" : "won";
}
