// One game: its result, moves and review, and the position after one of its moves.

const SIGNS = { proved: "?", "partly proved": "?", opinion: "?!" };

const playerName = (game, mark) => make("bdi", "", game[mark] ?? mark);
const resultText = (game) => (game.result ?? "unfinished").replace(/^./, (c) => c.toUpperCase());
const badge = (basis) => make("span", `badge ${basis}`, basis);

function moveName(game, number) {
  return `${mover(game, number)} ${game.byColumn ? "in column" : "at"} ${point(game, game.moves[number - 1])}`;
}

function showGame(game) {
  const side = (mark) => make("span", "player", make("b", `chip ${mark}`, mark), game[mark] && playerName(game, mark));
  fill("players", [side("X"), side("O")]);
  const [width, height, k] = game.shape;
  fill("summary", [
    make("h3", "", resultText(game)),
    make("p", "muted", `${width}\u00d7${height}, ${k} in a row${game.rule ?? ""}`),
    game.reason && make("p", "text", game.reason),
    game.comments?.[0] && make("p", "text comment", game.comments[0]),
    ...(game.notes ?? []).map((note) => make("p", "text note", `Note: ${note}`)),
  ]);
  fill("moves", game.moves.map((cell, at) => moveButton(game, cell, at + 1)));
  fill("review", game.review ? reviewRows(game) : []);
  fill("tags", (game.tags ?? []).flatMap(([key, text]) => [make("dt", "", key), make("dd", "", text)]));
  const has = { review: game.review, comments: game.comments, forbidden: game.forbidden, lines: game.lines };
  for (const row of byId("legend").children) row.hidden = row.dataset.if && !has[row.dataset.if];
}

function moveButton(game, cell, number) {
  const basis = game.review?.remarks[number]?.basis ?? "";
  const text = point(game, cell) + (SIGNS[basis] ?? "") + (game.comments?.[number] ? "*" : "");
  const className = `move ${mover(game, number)} ${basis}`;
  return button(className, () => goToMove(number), make("small", "", `${number}.`), ` ${text}`);
}

function reviewRows(game) {
  const { remarks, unreviewed, turnedAt, lostAt, wasAlwaysLost, wasLostBefore } = game.review;
  const leads = { [turnedAt]: "The game turned at move", [lostAt]: "Lost at move" };
  const numbers = Object.keys(remarks).map(Number);
  numbers.sort((a, b) => (b === turnedAt) - (a === turnedAt));
  const rows = numbers.map((number) => {
    const remark = remarks[number];
    const lead = make("b", "", `${leads[number] ?? "Move"} ${number}: `);
    const text = `${moveName(game, number)} ${remark.text}`;
    return button("remark", () => goToMove(number), badge(remark.basis), " ", lead, text, lineAfter(game, number));
  });
  const reach = unreviewed
    ? `Up to move ${unreviewed} the game is not fully solved, so it may hold other mistakes.`
    : `Every move is solved${rows.length ? "" : ", and none gave anything away"}.`;
  const proof = lostAt && !remarks[lostAt] ? `${wasLostBefore ? "It was lost again at" : "The loss is proved from"} move ${lostAt}. ` : "";
  const start = wasAlwaysLost ? `No move lost it: from the start, ${game.result} with perfect play. ` : "";
  return [make("h3", "", "Review"), ...rows, make("p", "muted", start + proof + reach)];
}

function lineAfter(game, number) {
  const moves = game.review?.remarks[number]?.line.map(
    (cell, at) => `${mover(game, number + at + 1)}\u00a0${point(game, cell)}`,
  );
  return moves?.length && make("small", "line", `Punished by ${moves.join(", ")}`);
}

function showMove(game, played) {
  const total = game.moves.length;
  const score = total ? game.review?.scores[played] : undefined;
  drawBoard(byId("board"), game, played);
  byId("scores").hidden = score === undefined;
  if (score !== undefined) {
    drawGraph(byId("graph"), game.review, played, goToMove);
    byId("score").textContent = score === null ? "unknown" : `${score}%`;
  }
  byId("counter").textContent = `Move ${played} of ${total}`;
  for (const id of ["first", "back"]) byId(id).ariaDisabled = String(!played);
  for (const id of ["next", "last"]) byId(id).ariaDisabled = String(played === total);
  markCurrent(byId("moves"), played - 1);
  const ms = game.ms?.[played - 1];
  const time = ms == null ? "" : ms < 1000 ? ` \u00b7 ${ms || "<1"} ms` : ` \u00b7 ${(ms / 1000).toFixed(1)} s`;
  const remark = game.review?.remarks[played];
  const forbidden = game.forbidden?.[played]?.map((cell) => point(game, cell));
  fill("now", [
    make("p", "", make("b", "", played ? moveName(game, played) : "The start"), make("span", "muted", time)),
    forbidden && make("p", "muted", `Forbidden to X: ${forbidden.join(", ")}`),
    played === total && game.linesLose && make("p", "muted", `${opponent(game.winner)} has the line, and loses`),
    remark && make("p", "", badge(remark.basis), ` ${remark.text}`),
    lineAfter(game, played),
    played && game.comments?.[played] && make("p", "text comment", game.comments[played]),
  ]);
}
