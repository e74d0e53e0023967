// The list of games, and stepping through one. Text from a game only ever becomes a text node.

const byId = (id) => document.getElementById(id);
const games = JSON.parse(byId("games").textContent).map((game, at) => ({
  number: at + 1,
  moves: [],
  ...game,
}));

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

function button(className, onclick, ...children) {
  return Object.assign(make("button", className, ...children), { onclick });
}

const viewer = (() => {
  const PAGE = 50; // only this many games are in the document at once
  let offered, listed, describe, game, played, top;

  const name = (one, mark) => make("bdi", "", one[mark] ?? mark);
  const result = (one) => (one.result ?? "unfinished").replace(/^./, (c) => c.toUpperCase());
  const badge = (basis) => make("span", `badge ${basis.split(" ")[0]}`, basis);
  const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
  const moveName = (number) => `${mover(game, number)} ${game.byColumn ? "in column" : "at"} ${point(game, game.moves[number - 1])}`;

  // `describeGame` may give an element to lead each game's row with.
  function list(chosen, describeGame = () => null) {
    [offered, listed, describe, game] = [chosen, chosen, describeGame, chosen[0]];
    byId("search").value = "";
    byId("viewer").hidden = !game;
    byId("no-games").hidden = Boolean(game);
    byId("viewer").classList.toggle("single", games.length === 1);
    byId("viewer").classList.toggle("few", chosen.length <= 10);
    if (!game) return;
    turnTo(0);
    open(game);
  }

  function search(text) {
    const words = text.toLowerCase().split(/\s+/);
    const has = (one, word) =>
      /^#\d+$/.test(word)
        ? word === `#${one.number}`
        : [one.X, one.O, result(one)].join(" ").toLowerCase().includes(word);
    listed = offered.filter((one) => words.every((word) => has(one, word)));
    turnTo(0);
  }

  function turnTo(index) {
    top = index;
    const shown = listed.slice(top, top + PAGE);
    const rows = shown.map((one) => {
      const players = make("span", "pair", name(one, "X"), " \u2013 ", name(one, "O"));
      const facts = `#${one.number} \u00b7 ${result(one)} \u00b7 ${counted(one.moves.length, "move")}`;
      return button("game", () => open(one), describe(one), players, make("small", "", facts));
    });
    byId("game-list").replaceChildren(...rows);
    byId("game-list").scrollTop = 0;
    byId("listed").textContent = shown.length
      ? `${top + 1}\u2013${top + shown.length} of ${listed.length}`
      : "None found";
    byId("earlier-games").disabled = !top;
    byId("later-games").disabled = top + PAGE >= listed.length;
    markCurrent(byId("game-list"), shown.indexOf(game));
  }

  function open(one) {
    game = one;
    markCurrent(byId("game-list"), listed.indexOf(game) - top);
    const side = (mark) => make("span", "player", make("b", `chip ${mark}`, mark), game[mark] && name(game, mark));
    byId("players").replaceChildren(side("X"), side("O"));
    const [width, height, k] = game.shape;
    fill("summary", [
      make("h3", "", result(game)),
      make("p", "muted", `${width}\u00d7${height}, ${k} in a row${game.rule ?? ""}`),
      game.reason && make("p", "text", game.reason),
      game.comments?.[0] && make("p", "text comment", game.comments[0]),
      ...(game.notes ?? []).map((note) => make("p", "text note", `Note: ${note}`)),
    ]);
    fill("moves", game.moves.map(moveButton));
    fill("review", game.review ? review(game.review) : []);
    fill("tags", (game.tags ?? []).flatMap(([key, text]) => [make("dt", "", key), make("dd", "", text)]));
    step(game.moves.length);
  }

  function moveButton(cell, at) {
    const number = at + 1;
    const basis = game.review?.remarks[number]?.basis.split(" ")[0] ?? "";
    const signs = { proved: "??", partly: "?", opinion: "?!" }[basis] ?? "";
    const text = point(game, cell) + signs + (game.comments?.[number] ? "*" : "");
    const className = `move ${mover(game, number)} ${basis}`;
    return button(className, () => step(number), make("small", "", `${number}.`), ` ${text}`);
  }

  function review({ remarks, unreviewed, lostAt }) {
    const rows = Object.entries(remarks).map(([key, remark]) => {
      const number = Number(key);
      const lead = make("b", "", `${number === lostAt ? "Lost at move" : "Move"} ${number}: `);
      const text = `${moveName(number)} ${remark.text}`;
      return button("remark", () => step(number), badge(remark.basis), " ", lead, text);
    });
    const reach = unreviewed
      ? `Up to move ${unreviewed} the game is not fully solved, so it may hold other mistakes.`
      : `Every move is solved${rows.length ? "" : ", and none gave anything away"}.`;
    return [make("h3", "", "Review"), ...rows, make("p", "muted", reach)];
  }

  function step(number) {
    const total = game.moves.length;
    played = Math.max(0, Math.min(number, total));
    drawBoard(byId("board"), game, played);
    byId("counter").textContent = `Move ${played} of ${total}`;
    for (const id of ["first", "back"]) byId(id).ariaDisabled = String(!played);
    for (const id of ["next", "last"]) byId(id).ariaDisabled = String(played === total);
    markCurrent(byId("moves"), played - 1);
    const ms = game.ms?.[played - 1];
    const time = ms == null ? "" : ms < 1000 ? ` \u00b7 ${ms || "<1"} ms` : ` \u00b7 ${(ms / 1000).toFixed(1)} s`;
    const remark = game.review?.remarks[played];
    const forbidden = game.forbidden?.[played]?.map((cell) => point(game, cell));
    fill("now", [
      make("p", "", make("b", "", played ? moveName(played) : "The start"), make("span", "muted", time)),
      forbidden && make("p", "muted", `Forbidden to X: ${forbidden.join(", ")}`),
      played === total && game.linesLose && make("p", "muted", `${opponent(game.winner)} has the line, and loses`),
      remark && make("p", "", badge(remark.basis), ` ${remark.text}`),
      played && game.comments?.[played] && make("p", "text comment", game.comments[played]),
    ]);
  }

  function fill(id, children) {
    byId(id).replaceChildren(...children.filter(Boolean));
  }

  // Scrolls the box alone: scrollIntoView would pull the board out of sight on a phone.
  function markCurrent(box, index) {
    [...box.children].forEach((child, at) => (child.ariaCurrent = at === index ? "true" : null));
    const child = box.children[index];
    if (!child) return;
    const lowest = child.offsetTop + child.offsetHeight - box.clientHeight;
    box.scrollTop = Math.min(child.offsetTop, Math.max(box.scrollTop, lowest));
  }

  const steps = { first: -Infinity, back: -1, next: 1, last: Infinity };
  const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };
  for (const [id, by] of Object.entries(steps)) byId(id).onclick = () => step(played + by);
  byId("search").oninput = (event) => search(event.target.value);
  byId("earlier-games").onclick = () => turnTo(top - PAGE);
  byId("later-games").onclick = () => turnTo(top + PAGE);
  document.addEventListener("keydown", (event) => {
    const isTaken = event.altKey || event.ctrlKey || event.metaKey || event.target.id === "search";
    if (!game || isTaken || !keys[event.key]) return;
    event.preventDefault();
    step(played + steps[keys[event.key]]);
  });

  return { list };
})();
