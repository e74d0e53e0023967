// Which games a filter lists, and in what order.

const games = JSON.parse(byId("games").textContent).map((game, at) => ({
  number: at + 1,
  moves: [],
  ...game,
}));
const names = [...new Set(games.flatMap((game) => [game.X, game.O]))].filter(Boolean);
const FATES = ["lost", "drew", "won", "unfinished", "self-play"];

function fate(game, player) {
  if (game.X === game.O) return "self-play";
  if (!game.winner) return "unfinished";
  if (game.winner === "draw") return "drew";
  return game[game.winner] === player ? "won" : "lost";
}

// A player's whole name finds that player alone, so "bot1" leaves out "bot10".
function searchFor(text) {
  const isName = (word) => names.some((name) => name.toLowerCase() === word);
  const tests = (isName(text) ? [text] : text.split(/\s+/)).map((word) => {
    if (isName(word)) return (game) => [game.X, game.O].some((name) => name?.toLowerCase() === word);
    if (/^#\d+$/.test(word)) return (game) => word === `#${game.number}`;
    return (game) => [game.X, game.O, resultText(game)].join(" ").toLowerCase().includes(word);
  });
  return (game) => tests.every((test) => test(game));
}

function filtered({ player, against, result, search }) {
  const isBetween = (one, other) => (!player || one === player) && (!against || other === against);
  const results = (game) => [game.winner ?? "unfinished", game.isForfeit && "forfeit", player && fate(game, player)];
  const found = games
    .filter((game) => isBetween(game.X, game.O) || isBetween(game.O, game.X))
    .filter((game) => !result || results(game).includes(result))
    .filter(searchFor(search.trim().toLowerCase()));
  return player ? FATES.flatMap((one) => found.filter((game) => fate(game, player) === one)) : found;
}
