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

const words = (text) => text.toLowerCase().match(/\S+/g) ?? [];
const namesOf = (game) => [game.X, game.O].join(" ").toLowerCase();

// A word is taken for part of a name only if no game has it whole, so "bot1" leaves out "bot10".
function gamesWith(word) {
  const whole = games.filter((game) => words(`${namesOf(game)} ${game.number} #${game.number}`).includes(word));
  return new Set(whole.length ? whole : games.filter((game) => namesOf(game).includes(word)));
}

function filtered({ player, against, result, search }) {
  const isBetween = (one, other) => (!player || one === player) && (!against || other === against);
  const isForfeit = (game) => game.isForfeit && (!player || game[opponent(game.winner)] === player);
  const results = (game) => [game.winner ?? "unfinished", isForfeit(game) && "forfeit", player && fate(game, player)];
  const matches = words(search).map(gamesWith);
  const found = games
    .filter((game) => isBetween(game.X, game.O) || isBetween(game.O, game.X))
    .filter((game) => !result || results(game).includes(result))
    .filter((game) => matches.every((match) => match.has(game)));
  return player ? FATES.flatMap((one) => found.filter((game) => fate(game, player) === one)) : found;
}
