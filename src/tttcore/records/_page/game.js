// One game: its result, moves and review.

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
  byId("line-buttons").hidden = !Object.keys(game.review?.remarks ?? {}).length;
  fill("review", game.review ? reviewRows(game) : []);
  fill("tags", (game.tags ?? []).flatMap(([key, text]) => [make("dt", "", key), make("dd", "", text)]));
  const has = { review: game.review, comments: game.comments, forbidden: game.forbidden, lines: game.lines };
  for (const row of byId("legend").children) row.hidden = row.dataset.if && !has[row.dataset.if];
}

function showMoves(game) {
  fill("moves", game.moves.map((cell, at) => moveButton(game, cell, at + 1)).slice(game.fork));
}

function moveButton(game, cell, number) {
  const basis = game.review?.remarks[number]?.basis ?? "";
  const text = point(game, cell) + (SIGNS[basis] ?? "") + (game.comments?.[number] ? "*" : "");
  const className = `move ${mover(game, number)} ${basis}`;
  return button(className, () => goToMove(number, game), make("small", "", `${number}.`), ` ${text}`);
}

function leadOf({ turnedAt, lostAt }, number) {
  const leads = { [turnedAt]: "The game turned at move", [lostAt]: "Lost at move" };
  return `${leads[number] ?? "Move"} ${number}: `;
}

function reviewRows(game) {
  const { remarks, unreviewed, turnedAt, lostAt, wasAlwaysLost, wasLostBefore } = game.review;
  const numbers = Object.keys(remarks).map(Number);
  numbers.sort((a, b) => (b === turnedAt) - (a === turnedAt));
  const rows = numbers.map((number) => {
    const remark = remarks[number];
    const lead = make("b", "", leadOf(game.review, number));
    const text = `${moveName(game, number)} ${remark.text}`;
    return button("remark", () => goToMove(number), badge(remark.basis), " ", lead, text);
  });
  const reach = unreviewed
    ? `Up to move ${unreviewed} the game is not fully solved, so it may hold other mistakes.`
    : `Every move is solved${rows.length ? "" : ", and none gave anything away"}.`;
  const proof = lostAt && !remarks[lostAt] ? `${wasLostBefore ? "It was lost again at" : "The loss is proved from"} move ${lostAt}. ` : "";
  const start = wasAlwaysLost ? `No move lost it: from the start, ${game.result} with perfect play. ` : "";
  return [make("h3", "", "Review"), ...rows, make("p", "muted", start + proof + reach)];
}
