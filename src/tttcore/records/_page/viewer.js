// Keeps the filter, the game and the move in the address, and shows what the address says.
// A new filter or game is a new entry in the browser's history. A step through a game is not.

const FILTERS = ["player", "against", "result", "search"];
const STEPS = { first: -Infinity, back: -1, next: 1, last: Infinity };
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };
const LINE_KEYS = { b: "better", p: "punishing", escape: "resume" };
// `shown` is the game or one of its lines, and `played` counts the moves of that.
const view = { filter: {}, game: undefined, shown: undefined, played: 0, isTyping: false };
const moveInGame = () => view.shown.remarkAt ?? view.played;

function show(address) {
  view.filter = Object.fromEntries(FILTERS.map((id) => [id, address[id] ?? ""]));
  for (const [id, value] of Object.entries(view.filter)) {
    const control = byId(id);
    if (control.value !== value) control.value = value;
    // A link may name a player who has no games here.
    if (control.value !== value) control.add?.(new Option(value, value, false, true));
  }
  for (const option of byId("own-results").children) option.disabled = !view.filter.player;
  const listed = filtered(view.filter);
  view.game = address.game ? games.find((game) => `${game.number}` === `${address.game}`) : listed[0];
  view.isTyping = false;
  byId("no-such-game").hidden = Boolean(view.game || !address.game);
  byId("stage").hidden = byId("details").hidden = !view.game;
  showList(listed, view.game, view.filter.player);
  if (!view.game) return;
  showGame(view.game);
  step(/^\d+$/.test(address.move) ? Number(address.move) : (view.game.opensAt ?? Infinity), view.game);
}

function step(number, shown) {
  if (shown !== view.shown) showMoves(shown);
  view.shown = shown;
  view.played = Math.max(shown.fork ?? 0, Math.min(number, shown.moves.length));
  showPosition(shown, view.played);
  showScore(shown, view.played); // a line has no scores
  for (const kind in LINES) {
    byId(kind).ariaDisabled = String(!lineOf(view.game, moveInGame(), kind));
    byId(kind).ariaPressed = String(kind === shown.kind);
  }
  byId("resume").ariaDisabled = String(shown === view.game);
}

function writeAddress({ isNew = false } = {}) {
  const address = { ...view.filter, ...(view.game && { game: view.game.number, move: moveInGame() }) };
  const hash = `#${new URLSearchParams(Object.entries(address).filter(([, value]) => value !== ""))}`;
  if (hash !== location.hash) history[isNew ? "pushState" : "replaceState"](null, "", hash);
}

function readAddress() {
  const address = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  show(address);
  if (location.hash) byId("viewer-top").scrollIntoView();
  if (view.game && (address.game || address.move || view.game.opensAt)) revealStage();
}

function goTo(address, isNew = true) {
  show(address);
  writeAddress({ isNew });
}

function goToGame(game) {
  goTo({ ...view.filter, game: game.number });
  revealBoard();
}

function goToMove(number, shown = view.game) {
  step(number, shown);
  writeAddress();
  revealBoard();
}

function goToLine(kind) {
  const line = lineOf(view.game, moveInGame(), kind);
  if (line) goToMove(line.fork + 1, line);
}

function revealStage() {
  for (const id of ["stage", "board"]) byId(id).scrollIntoView({ block: "nearest" });
}

// On a phone, the lists are above and below the board.
function revealBoard() {
  const { top, bottom } = byId("board").getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) revealStage();
}

function isInSight(element) {
  const { top, bottom, height } = element.getBoundingClientRect();
  return Math.min(bottom, innerHeight) - Math.max(top, 0) > Math.min(height, innerHeight) / 2;
}

// What had the focus may have been replaced, or scrolled away to show the board.
function keepFocusInSight() {
  if (document.activeElement !== document.body && isInSight(document.activeElement)) return;
  ["board", "picker", "details", "stage"].map(byId).find(isInSight)?.focus({ preventScroll: true });
}

function changeFilter({ target }) {
  const filter = { ...view.filter, [target.id]: target.value };
  if (!filter.player && ["won", "lost"].includes(filter.result)) filter.result = "";
  const isTyping = target.id === "search";
  goTo(filter, !(isTyping && view.isTyping)); // Back undoes a search, not one letter of it
  view.isTyping = isTyping;
}

const takesKeys = (event) =>
  view.game && !(event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, select"));

addEventListener("keydown", (event) => {
  if (!takesKeys(event)) return;
  byId(LINE_KEYS[event.key.toLowerCase()])?.click();
  // Home and End scroll the page as usual while the board is out of sight.
  if (!KEYS[event.key] || !(event.key.startsWith("Arrow") || isInSight(byId("board")))) return;
  event.preventDefault();
  step(view.played + STEPS[KEYS[event.key]], view.shown);
  keepFocusInSight();
});
// Browsers limit how often the address may change, so a held key changes it once.
addEventListener("keyup", (event) => takesKeys(event) && KEYS[event.key] && writeAddress());
addEventListener("click", (event) => event.target.closest("button") && keepFocusInSight());
addEventListener("popstate", readAddress);
addEventListener("popstate", () => requestAnimationFrame(keepFocusInSight)); // once the scroll is restored

for (const [id, by] of Object.entries(STEPS)) byId(id).onclick = () => goToMove(view.played + by, view.shown);
for (const kind in LINES) byId(kind).onclick = () => goToLine(kind);
byId("resume").onclick = () => view.shown.kind && goToMove(moveInGame());
byId("command").onfocus = ({ target }) => target.select();
for (const id of FILTERS) byId(id).oninput = changeFilter;
const sortedNames = [...names].sort(new Intl.Collator("en", { numeric: true }).compare);
for (const id of ["player", "against"]) byId(id).append(...sortedNames.map((name) => new Option(name, name)));
byId("no-games").hidden = games.length > 0;
byId("viewer").hidden = !games.length;
byId("viewer").classList.toggle("single", games.length === 1);
readAddress();
