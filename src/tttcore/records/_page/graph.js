// The graph of X's expected score after each move.

const PLOT = { left: 32, top: 8, width: 260, height: 72 }; // within the viewBox in viewer.html

function drawGraph(svg, { scores, remarks }, played, goTo) {
  const last = scores.length - 1;
  const x = (number) => PLOT.left + (PLOT.width * number) / last;
  const y = (score) => PLOT.top + PLOT.height * (1 - score / 100);
  svg.replaceChildren();
  for (const score of [0, 50, 100]) {
    draw(svg, "path", "grid", { d: `M${x(0)} ${y(score)}H${x(last)}` });
    draw(svg, "text", "score", { x: PLOT.left - 5, y: y(score) }, `${score}%`);
  }
  for (let number = 0; number <= last; number += last <= 10 ? 1 : 5 * Math.ceil(last / 50)) {
    draw(svg, "text", "", { x: x(number), y: y(0) + 11 }, number);
  }
  // Each side's colour fills the space between the curve and 50% while that side is ahead.
  const points = scores.map((score, number) => `${x(number)},${y(score)}`).join(" ");
  for (const [mark, top] of [["X", y(100)], ["O", y(50)]]) {
    const half = { x: 0, y: top, width: "100%", height: PLOT.height / 2 };
    draw(draw(svg, "clipPath", "", { id: `half-${mark}` }), "rect", "", half);
    const area = `${x(0)},${y(50)} ${points} ${x(last)},${y(50)}`;
    draw(svg, "polygon", mark, { points: area, "clip-path": `url(#half-${mark})` });
  }
  draw(svg, "polyline", "curve", { points });
  draw(svg, "path", "cursor", { d: `M${x(played)} ${y(100) - 4}V${y(0) + 4}` });
  for (const [number, { basis }] of Object.entries(remarks)) {
    draw(svg, "circle", basis, { cx: x(number), cy: y(scores[number]), r: 3 });
  }
  svg.onclick = (event) => {
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    goTo(Math.round(((at.x - PLOT.left) / PLOT.width) * last));
  };
}
