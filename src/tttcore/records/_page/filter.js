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

// These letters have no form in Unicode with the accent apart.
const STROKED = { "\u00f8": "o", "\u0142": "l", "\u0111": "d", "\u0131": "i" };

function words(text) {
  const letters = [...text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "")];
  const all = letters.map((letter) => STROKED[letter] ?? letter).join("").match(/[^\s,]+/g) ?? [];
  return all.filter((word) => !["vs", "vs.", "\u2013"].includes(word));
}

// With a space on each side of every word, `includes` finds whole words only.
const spaced = (text) => ` ${words(text).join(" ")} `;
const spellings = new Map(names.map((name) => [name, spaced(name)]));
const fullNames = [...spellings.values()].filter((one) => words(one).length > 1).sort((a, b) => b.length - a.length);
const namesHaveNumbers = fullNames.some((name) => / \d+ /.test(name));

// The names of several words that a search holds, and then its other words.
function termsOf(search) {
  let rest = spaced(search);
  const terms = [];
  for (const name of fullNames) {
    if (rest.includes(name)) terms.push(name.trim());
    rest = rest.replace(name, " ");
  }
  return [...terms, ...words(rest)];
}

// A term is a whole name or word of one, else a game's number, else part of a name.
// So "Team 2" is never game 2, and "bot1" leaves out "bot10".
function gamesWith(term, isAlone) {
  const playedBy = (text) => games.filter(({ X, O }) => [X, O].some((name) => spellings.get(name)?.includes(text)));
  const numbered = (text) => games.filter((game) => `#${game.number}` === text);
  if (/^#\d+$/.test(term)) return new Set(numbered(term));
  const readings = [playedBy(` ${term} `), isAlone || !namesHaveNumbers ? numbered(`#${term}`) : [], playedBy(term)];
  return new Set(readings.find((found) => found.length));
}

function filtered({ player, against, result, search }) {
  const isBetween = (one, other) => (!player || one === player) && (!against || other === against);
  const isForfeit = (game) => game.isForfeit && (!player || game[opponent(game.winner)] === player);
  const results = (game) => [game.winner ?? "unfinished", isForfeit(game) && "forfeit", player && fate(game, player)];
  const terms = termsOf(search);
  const matches = terms.map((term) => gamesWith(term, terms.length === 1));
  const found = games
    .filter((game) => isBetween(game.X, game.O) || isBetween(game.O, game.X))
    .filter((game) => !result || results(game).includes(result))
    .filter((game) => matches.every((match) => match.has(game)));
  return player ? FATES.flatMap((one) => found.filter((game) => fate(game, player) === one)) : found;
}
