// Drawing a position. A cell is one unit square, and the edges' labels lie outside 0,0.

const opponent = (mark) => (mark === "X" ? "O" : "X");
const mover = (game, number) => (number % 2 ? game.first : opponent(game.first));

function place(game, cell) {
  return [(cell - 1) % game.shape[0], Math.floor((cell - 1) / game.shape[0])];
}

function point(game, cell) {
  const [column, row] = place(game, cell);
  return game.pattern.replace("{column}", game.columns[column]).replace("{row}", game.rows?.[row] ?? "");
}

function drawBoard(svg, game, played) {
  const [width, height] = game.shape;
  const side = Math.max(width, height);
  const isSmall = side <= 7; // with room for a cross or ring beside each number
  const edge = 0.2 + side / 28;
  const rim = edge / 3;

  const add = (...element) => draw(svg, ...element);
  const centre = (cell) => place(game, cell).map((at) => at + 0.5);

  function stone(cell, mark, number = "") {
    const [x, y] = centre(cell);
    if (!isSmall) {
      add("circle", `stone ${mark}`, { cx: x, cy: y, r: 0.43 });
      add("text", `number ${mark}`, { x, y, "font-size": number > 99 ? 0.35 : 0.45 }, number);
      return;
    }
    if (mark === "O") add("circle", "mark O", { cx: x, cy: y, r: 0.24 });
    else add("path", "mark X", { d: `M${x - 0.21} ${y - 0.21}l.42 .42m0 -.42l-.42 .42` });
    const size = 0.09 + side / 60;
    add("text", "number", { x: x - 0.36, y: y - 0.37, "font-size": size }, number);
  }

  svg.replaceChildren();
  svg.setAttribute("viewBox", `${-edge} ${-edge} ${width + edge + rim} ${height + edge + rim}`);
  svg.setAttribute("aria-label", `The board after ${played} moves`);
  add("rect", "field", { width, height });
  const isWon = played === game.moves.length && game.lines;
  if (played && !isWon) {
    const [x, y] = place(game, game.moves[played - 1]);
    add("rect", "latest", { x, y, width: 1, height: 1 });
  }
  const label = { "font-size": edge * 0.55 };
  let grid = "";
  for (let column = 0; column < width; column++) {
    add("text", "edge", { x: column + 0.5, y: -edge / 2, ...label }, game.columns[column]);
    grid += `M${column} 0v${height}`;
  }
  for (let row = 0; row < height; row++) {
    if (game.rows) add("text", "edge", { x: -edge / 2, y: row + 0.5, ...label }, game.rows[row]);
    grid += `M0 ${row}h${width}`;
  }
  add("path", "grid", { d: `${grid}M${width} 0v${height}H0` });

  if (isWon) {
    const d = game.lines.map(([from, to]) => `M${centre(from)}L${centre(to)}`).join("");
    add("path", game.linesLose ? "losing" : "winning", { d, "stroke-width": isSmall ? 0.7 : 1.2 });
  }
  for (const [cell, mark] of Object.entries(game.start ?? {})) stone(cell, mark);
  game.moves.slice(0, played).forEach((cell, at) => stone(cell, mover(game, at + 1), at + 1));
  for (const cell of game.forbidden?.[played] ?? []) {
    const [x, y] = centre(cell);
    add("path", "forbidden", { d: `M${x - 0.2} ${y - 0.2}l.4 .4m0 -.4l-.4 .4M${x - 0.3} ${y - 0.3}h.6v.6h-.6z` });
  }
  const better = game.review?.remarks[played]?.better;
  if (better) {
    const [cx, cy] = centre(better.moves[better.fork]);
    add("circle", "better", { cx, cy, r: isSmall ? 0.24 : 0.38 });
  }
}
