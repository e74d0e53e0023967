// The list of games. Only one page of it is in the document at once.

const PAGE = 50;

function showList(listed, current, player, top = PAGE * Math.floor(Math.max(0, listed.indexOf(current)) / PAGE)) {
  const shown = listed.slice(top, top + PAGE);
  const hadFocus = byId("game-list").contains(document.activeElement);
  fill("game-list", shown.map((game) => gameRow(game, player)));
  if (!shown.includes(current)) byId("game-list").scrollTop = 0;
  markCurrent(byId("game-list"), shown.indexOf(current));
  if (hadFocus) byId("game-list").querySelector("[aria-current]")?.focus({ preventScroll: true });
  byId("listed").textContent = shown.length
    ? `${top + 1}\u2013${top + shown.length} of ${listed.length}`
    : "None found";
  for (const [id, to] of [["earlier-games", top - PAGE], ["later-games", top + PAGE]]) {
    byId(id).ariaDisabled = String(!listed[to]); // a disabled button would drop the focus
    byId(id).onclick = () => listed[to] && showList(listed, current, player, to);
  }
}

function gameRow(game, player) {
  const length = game.moves.length;
  return button(
    "game",
    () => goToGame(game),
    player && make("span", `badge ${fate(game, player)}`, fate(game, player)),
    make("span", "pair", playerName(game, "X"), " \u2013 ", playerName(game, "O")),
    make("small", "", `#${game.number} \u00b7 ${resultText(game)} \u00b7 ${length} move${length === 1 ? "" : "s"}`),
  );
}
