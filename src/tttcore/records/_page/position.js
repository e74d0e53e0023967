// The position on view. It is in a game, or in a line that leaves the game after `fork` moves.

const LINES = { better: "Better line", punishing: "Punishing line" };

// One of the lines of the remark on move `number`, as a game of its own.
function lineOf(game, number, kind) {
  const line = game.review?.remarks[number]?.[kind];
  return line && { ...game, review: null, comments: null, ms: null, ...line, kind, remarkAt: number };
}

function commandFor(game, played) {
  const at = game.gameCommand ? (game.fork ?? played) : 0;
  const typed = (cell) => (game.byColumn ? place(game, cell)[0] + 1 : game.commandUsesCells ? cell : point(game, cell));
  const moves = game.moves.slice(at, played).map(typed);
  const command = game.gameCommand ? `${game.gameCommand} --at ${at}` : game.startCommand;
  return moves.length ? `${command} --moves ${moves.join(",")}` : command;
}

function showScore(game, played) {
  const score = game.moves.length ? game.review?.scores[played] : undefined;
  byId("scores").hidden = score === undefined;
  if (score === undefined) return;
  drawGraph(byId("graph"), game.review, played, goToMove);
  byId("score").textContent = score === null ? "unknown" : `${score}%`;
}

function showPosition(game, played) {
  const { kind, fork = 0 } = game;
  const total = game.moves.length;
  drawBoard(byId("board"), game, played);
  byId("board").classList.toggle("in-line", Boolean(kind));
  byId("counter").textContent = `${LINES[kind] ?? "Move"} ${played - fork} of ${total - fork}`;
  for (const id of ["first", "back"]) byId(id).ariaDisabled = String(played === fork);
  for (const id of ["next", "last"]) byId(id).ariaDisabled = String(played === total);
  markCurrent(byId("moves"), played - fork - 1);
  byId("command").value = commandFor(game, played);

  const ms = game.ms?.[played - 1];
  const time = ms == null ? "" : ms < 1000 ? ` \u00b7 ${ms || "<1"} ms` : ` \u00b7 ${(ms / 1000).toFixed(1)} s`;
  const remark = game.review?.remarks[played];
  const title = make("b", "", remark && leadOf(game.review, played), played ? moveName(game, played) : "The start");
  const forbidden = game.forbidden?.[played]?.map((cell) => point(game, cell));
  const result = played === total && game.result && ` ${resultText(game)}.`;
  fill("now", [
    make("p", "", title, make("span", "muted", time)),
    remark && make("p", "", badge(remark.basis), ` ${remark.text}`),
    kind && make("p", "", badge(game.basis), ` The ${kind} line for move ${game.remarkAt}.`, result),
    forbidden && make("p", "muted", `Forbidden to X: ${forbidden.join(", ")}`),
    played === total && game.linesLose && make("p", "muted", `${mover(game, played)} has the line, and loses`),
    played && game.comments?.[played] && make("p", "text comment", game.comments[played]),
  ]);
}
