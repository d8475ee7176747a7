// The states of a round. A state is worked out from the round whenever it is asked for, so it cannot lag behind.

/** An open round waits to be finished, and any other has a score. `allows` is what its player may do. */
export const STATES = {
  playing: {
    isOpen: true,
    allows: ["move", "undo", "hint", "peek", "watch", "review", "lead", "name", "share", "end"],
  },
  needsCard: { isOpen: true, allows: ["undo", "name", "end"] }, // a card shows, and nobody has said which it is
  stuck: { isOpen: true, allows: ["undo", "lead", "name", "share", "end"] }, // no move is left, but the lead can undo
  won: { isOpen: false, allows: ["undo", "review", "lead", "name", "share"] },
  lost: { isOpen: false, allows: ["undo", "review", "name", "share"] },
  watched: { isOpen: false, allows: ["undo", "review", "share"] }, // the solution made the last moves
  finished: { isOpen: false, allows: ["review", "share"] }, // the player stopped, with what they had aimed for
  givenUp: { isOpen: false, allows: ["review", "share"] },
};

export function stateOf(round) {
  if (round.gaveUp) return "givenUp";
  if (round.finished) return "finished";
  if (round.lacksACard) return "needsCard";
  if (round.legalMoves.length) return "playing";
  if (round.solutionMoves) return "watched";
  if (!round.cardsLeft) return "won";
  return round.along === "explore" ? "stuck" : "lost";
}
