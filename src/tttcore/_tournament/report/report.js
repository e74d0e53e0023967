// Each player's games, losses first.

const ORDER = ["lost", "drew", "won", "open"];
const links = [...document.querySelectorAll("[data-players]")];
const playersOf = (link) => JSON.parse(link.dataset.players);
const names = [...new Set(links.map((link) => playersOf(link)[0]))];

function fate(game, player) {
  if (!game.winner) return "open";
  if (game.winner === "draw") return "drew";
  return game[opponent(game.winner)] === player ? "lost" : "won";
}

function listGames() {
  const player = names[byId("player").selectedIndex];
  const other = names[byId("opponent").selectedIndex - 1];
  const isBetween = (x, o) => x === player && (other === undefined ? o !== player : o === other);
  const chosen = games.filter((game) => isBetween(game.X, game.O) || isBetween(game.O, game.X));
  viewer.list(
    ORDER.flatMap((one) => chosen.filter((game) => fate(game, player) === one)),
    (game) => make("span", `badge ${fate(game, player)}`, fate(game, player)),
  );
}

for (const select of [byId("player"), byId("opponent")]) {
  select.append(...names.map((name) => new Option(name)));
  select.onchange = listGames;
}
for (const link of links) {
  link.onclick = () => {
    const [player, other] = playersOf(link);
    byId("player").selectedIndex = names.indexOf(player);
    byId("opponent").selectedIndex = names.indexOf(other) + 1;
    listGames();
    byId("games-heading").scrollIntoView();
  };
}
byId("filters").hidden = !games.length;
byId("no-games").append(" A pair whose result is computed exactly plays none.");
listGames();
